"""The demo: a whole study through the real API, with simulated raters."""
