"""Reading word pairs, and choosing them so that they span the scale."""
