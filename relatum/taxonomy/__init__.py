"""Is-a hierarchies as arrays, and the measures on them."""
