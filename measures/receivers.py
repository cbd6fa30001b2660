"""What this app does when a signal is sent."""

from django.dispatch import receiver

from measures.actions import wordnet
from measures.models import Reply
from projects import signals
from projects.models import Project
from projects.staging import LargeTables


@receiver(signals.project_created)
def add_wordnet(project: Project, **_: object) -> None:
    wordnet.add_wordnet(project=project)


@receiver(signals.sweep)
def notice_wordnet(**_: object) -> None:
    wordnet.notice_wordnet()


@receiver(signals.project_emptying)
def large_tables(project: Project, **_: object) -> LargeTables:
    return {30: Reply.objects.filter(project=project)}
