"""Every write, from choosing words to storing ratings."""
