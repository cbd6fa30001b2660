"""A benchmark version as a data set that others can reuse."""
