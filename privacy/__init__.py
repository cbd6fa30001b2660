"""Anonymised releases of raters' answers and comments, of tag sets, and of tables."""
