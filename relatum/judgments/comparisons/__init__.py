"""Judgments of which of two pairs is more related."""
