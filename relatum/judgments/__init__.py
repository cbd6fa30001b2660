"""What people said about word pairs, with a folder for each kind of judgment."""
