"""Wiring: settings, routes, the worker, and the `relatum` command."""
