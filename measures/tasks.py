from django.dispatch import receiver

from measures.actions import folksonomies, sources, wordnet
from projects import signals
from projects.jobs import job_handler
from projects.models import Project

job_handler(folksonomies.IMPORT_FOLKSONOMY)(folksonomies.import_folksonomy)
job_handler(sources.IMPORT_SOURCE)(sources.import_source)
job_handler(wordnet.PREPARE_WORDNET)(wordnet.prepare_wordnet)


@receiver(signals.project_created)
def add_wordnet(project: Project, **_: object) -> None:
    wordnet.add_wordnet(project=project)


@receiver(signals.sweep)
def notice_wordnet(**_: object) -> None:
    wordnet.notice_wordnet()
