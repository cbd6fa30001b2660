from django.dispatch import receiver

from measures.actions import sources
from projects import signals
from projects.jobs import job_handler
from projects.models import Project

job_handler(sources.IMPORT_FOLKSONOMY)(sources.import_folksonomy)
job_handler(sources.PREPARE_WORDNET)(sources.prepare_wordnet)


@receiver(signals.project_created)
def add_wordnet(project: Project, **_: object) -> None:
    sources.add_wordnet(project=project)


@receiver(signals.sweep)
def notice_wordnet(**_: object) -> None:
    sources.notice_wordnet()
