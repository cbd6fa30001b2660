from django.dispatch import receiver

from annotate.models import Campaign
from annotate.signals import rater_withdrew
from privacy.actions import making, releases
from projects.jobs import job_handler

job_handler(releases.MAKE_RELEASE)(making.make_release)


@receiver(rater_withdrew)
def forget_rater(campaign: Campaign, **_: object) -> None:
    releases.forget_rater(campaign=campaign)
