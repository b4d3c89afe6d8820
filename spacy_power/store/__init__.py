"""A study on disk, and its older formats."""
