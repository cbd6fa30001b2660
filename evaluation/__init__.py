"""Frozen benchmarks, scoring runs and leaderboards."""
