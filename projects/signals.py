"""How this app tells the ones above it that something happened."""

from django.dispatch import Signal

project_created = Signal()
"""Sent with `project`, inside the transaction that creates it."""

sweep = Signal()
"""Sent with `now`, every few seconds. Receivers finish whatever a lost message left undone."""
