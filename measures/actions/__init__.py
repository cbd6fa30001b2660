"""Every write to sources and measures."""
