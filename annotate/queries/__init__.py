"""Reads, and rows turned into the library's arrays."""
