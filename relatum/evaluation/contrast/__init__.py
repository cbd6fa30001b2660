"""Two sets of judgments of the same pairs, set beside each other."""
