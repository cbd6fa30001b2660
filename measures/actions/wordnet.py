"""Every project gets WordNet, as soon as the server has it."""

from functools import partial

from measures import kinds
from measures.actions.artefacts import store_artefact
from measures.kinds.taxonomies import store_taxonomy
from measures.models import Source
from projects import jobs
from projects.models import Job, Project
from relatum.errors import RelatumError
from relatum.sources.taxonomy import wordnet

PREPARE_WORDNET = "prepare-wordnet"
NO_WORDNET = f"WordNet is not installed. {wordnet.HOW_TO_GET}"


def add_wordnet(*, project: Project) -> None:
    job = jobs.enqueue(project=project, kind=PREPARE_WORDNET)
    Source.objects.create(project=project, kind=kinds.WORDNET.key, name="WordNet", job=job)


def prepare_wordnet(attempt: jobs.Attempt) -> None:
    """Put the compiled WordNet into storage, where any process finds it."""
    source = Source.objects.get(job=attempt.job_id)
    attempt.report(0.2, "Reading WordNet")
    if not wordnet.wordnet_installed():
        raise RelatumError(NO_WORDNET, code="no_wordnet")
    store_artefact(source, partial(store_taxonomy, wordnet.load_wordnet()), commit=attempt.commit())


def notice_wordnet() -> None:
    waiting = Job.objects.filter(kind=PREPARE_WORDNET, state=Job.State.FAILED, error=NO_WORDNET)
    if waiting.exists() and wordnet.wordnet_installed():
        for job in waiting:
            jobs.retry_job(job=job)
