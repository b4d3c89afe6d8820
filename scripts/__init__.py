"""The repository's own chores, which the wheel leaves out: the benchmark and the worked studies."""
