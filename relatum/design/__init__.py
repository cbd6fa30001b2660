"""Choosing words, pairs and batches, and how many ratings to buy."""
