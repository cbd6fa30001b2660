from django.dispatch import Signal

measure_registered = Signal()
"""Sent with `measure`, inside the transaction that registers it."""
