"""Similarity from the paths and common ancestors of concepts."""
