"""A whole site in one zip: its tables as JSON lines, and its files. See docs/files.md."""
