"""Plug-ins and pretrained models, which run in a process of their own."""
