"""Measure the pipeline against gold data, through its public interface alone."""
