from django.dispatch import receiver

from annotate.models import Rater
from annotate.signals import rater_withdrew
from privacy.actions import making, releases
from projects.jobs import job_handler
from projects.models import User

job_handler(releases.MAKE_RELEASE)(making.make_release)


@receiver(rater_withdrew)
def forget_rater(rater: Rater, by: User | None, **_: object) -> None:
    releases.forget_rater(rater=rater, by=by)
