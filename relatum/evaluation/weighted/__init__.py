"""Correlations in which each pair has a weight, such as how often a sample drew it."""
