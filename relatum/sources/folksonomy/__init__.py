"""Users' tags on resources."""
