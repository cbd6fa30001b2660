"""The Bib100 paper's analysis, for any folksonomy."""
