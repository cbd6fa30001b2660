"""How this app tells the ones above it that something happened."""

from django.dispatch import Signal

project_created = Signal()
"""Sent with `project` and its `purpose` or None, inside the transaction that creates it."""

project_ending = Signal()
"""Sent with `project`, inside the transaction that deletes it. A receiver may refuse."""

project_emptying = Signal()
"""Sent with `project`. A receiver returns the rows that it may have many of, as `LargeTables`."""

sweep = Signal()
"""Sent with `now`, every few seconds. Receivers finish whatever a lost message left undone."""
