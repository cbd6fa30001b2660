from django.dispatch import Signal

campaign_settled = Signal()
"""Sent with `campaign`, under its lock, when it is full or closed and nobody is at work."""

rater_withdrew = Signal()
"""Sent with `campaign` and `pseudonym`, under the campaign's lock. Delete what they answered."""
