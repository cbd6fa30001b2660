"""Pretrained models: in a folder, on the Hugging Face hub, or behind a server."""
