"""Is-a hierarchies as arrays."""
