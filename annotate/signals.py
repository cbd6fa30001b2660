from django.dispatch import Signal

campaign_settled = Signal()
"""Sent with `campaign`, under its lock, when it is small, full or closed, and nobody is at work.
For a large one, the receiving app handles the job `SETTLE_CAMPAIGN`."""

rater_withdrew = Signal()
"""Sent under the campaign's lock, with the `rater` as they were until now, and the member `by` who
acts for them, if any. Delete what they answered. A receiver may refuse that member."""
