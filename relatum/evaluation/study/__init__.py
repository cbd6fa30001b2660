"""The Bib100 study's analysis, for any folksonomy."""
