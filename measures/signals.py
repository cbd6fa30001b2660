from django.dispatch import Signal

measure_registered = Signal()
"""Sent with `measure`, inside the transaction that registers it."""
measure_removed = Signal()
"""Sent with its `project`, inside the transaction that removes a measure."""
