"""Every write: freezing benchmarks, and scoring measures against them."""
