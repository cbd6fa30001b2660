"""What this app does when a signal is sent."""

from django.dispatch import receiver

from annotate.models import Rater
from annotate.signals import rater_withdrew
from privacy.actions import releases
from projects.models import User


@receiver(rater_withdrew)
def forget_rater(rater: Rater, by: User | None, **_: object) -> None:
    releases.forget_rater(rater=rater, by=by)
