"""What project.yml runs: training, evaluation, benchmarks and worked studies."""
