"""Semantic anonymisation of tables, sets and text. The manual defines each method."""
