from datetime import datetime

from django.db import transaction
from django.db.models import Q

from evaluation.models import Study
from evaluation.queries import current_benchmarks, scored_pairs
from measures import kinds
from measures.models import Source
from measures.queries import load_folksonomy, load_project_wordnet, require_ready
from projects import jobs
from projects.errors import Refusal
from projects.models import Job, Project
from relatum.errors import RelatumError
from relatum.evaluation.study.study import study_folksonomy
from relatum.sources.taxonomy.wordnet import HOW_TO_GET

RUN_STUDY = "run-study"


@transaction.atomic
def start_study(*, source: Source) -> Study:
    if source.kind != kinds.FOLKSONOMY.key:
        raise Refusal("not_a_folksonomy", f"{source.name} is not a folksonomy.")
    require_ready(source)
    job = jobs.enqueue(project=source.project, kind=RUN_STUDY, is_long=True)
    return Study.objects.create(project=source.project, source=source, job=job)


def repeat_studies(*, project: Project, since: datetime) -> None:
    """Empty and run again those studies that were at work at or after the time `since`."""
    at_work = Q(job__heartbeat_at__gte=since) | Q(job__state=Job.State.RUNNING)
    for study in Study.objects.filter(at_work, project=project):
        # A job that is still running no longer finds its study, and so stores nothing.
        job = jobs.enqueue(project=project, kind=RUN_STUDY, is_long=True)
        Study.objects.filter(pk=study.pk).update(job=job, result=None)


def run_study(attempt: jobs.Attempt) -> None:
    study = Study.objects.filter(job=attempt.job_id).first()
    result = study and _analyse(study, attempt)  # It may have been deleted.
    with attempt.commit():
        Study.objects.filter(job=attempt.job_id).update(result=result)


def delete_study(*, study: Study) -> None:
    study.delete()


def _analyse(study: Study, attempt: jobs.Attempt) -> dict[str, object]:
    wordnet = load_project_wordnet(study.project)
    if wordnet is None:
        raise RelatumError(
            f"The analysis needs WordNet, which is not ready. {HOW_TO_GET}", code="no_wordnet"
        )
    return study_folksonomy(
        load_folksonomy(study.source),
        wordnet,
        [scored_pairs(benchmark) for benchmark in current_benchmarks(study.project)],
        name=study.source.name,
        progress=attempt.report,
    ).as_json()
