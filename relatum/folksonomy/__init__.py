"""Users' tags on resources: importing them, and the measures that they support."""
