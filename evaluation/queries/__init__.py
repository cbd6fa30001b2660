"""Reads: benchmarks as the library's objects, and all that is worked out from their runs."""
