"""Vocabularies, pair sets, campaigns, raters and their ratings."""
