from django.dispatch import Signal

campaign_settled = Signal()
"""Sent with `campaign`, under its lock, when it is full or closed and nobody is at work."""
