"""Measures that call a model server, where each call may cost money."""
