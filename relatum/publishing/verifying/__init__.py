"""Checking a bundle: its sums, and the way from its answers to its leaderboard."""
