"""Plug-ins and embedding models, which run in a process of their own."""
