"""Measures that researchers bring: files of scores, plug-ins and embedding models."""
