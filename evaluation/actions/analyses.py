from datetime import datetime

from django.db import transaction
from django.db.models import Q

from evaluation.models import Analysis
from evaluation.queries.benchmarks import current_benchmarks, scored_pairs
from measures.models import Source
from measures.queries import load_folksonomy, load_project_wordnet, require_folksonomy
from projects import jobs
from projects.models import Job, Project
from relatum.errors import RelatumError
from relatum.evaluation.analysis.analysis import study_folksonomy
from relatum.sources.taxonomy.wordnet import HOW_TO_GET

RUN_ANALYSIS = "run-study"


@transaction.atomic
def start_analysis(*, source: Source) -> Analysis:
    require_folksonomy(source)
    job = jobs.enqueue(project=source.project, kind=RUN_ANALYSIS, is_long=True)
    return Analysis.objects.create(project=source.project, source=source, job=job)


def repeat_analyses(*, project: Project, since: datetime) -> None:
    """Empty and run again those analyses that were at work at or after the time `since`."""
    at_work = Q(job__heartbeat_at__gte=since) | Q(job__state=Job.State.RUNNING)
    for analysis in Analysis.objects.filter(at_work, project=project):
        # A job that is still running no longer finds its analysis, and so stores nothing.
        job = jobs.enqueue(project=project, kind=RUN_ANALYSIS, is_long=True)
        Analysis.objects.filter(pk=analysis.pk).update(job=job, result=None)


def run_analysis(attempt: jobs.Attempt) -> None:
    analysis = Analysis.objects.filter(job=attempt.job_id).first()
    result = analysis and _analyse(analysis, attempt)  # It may have been deleted.
    with attempt.commit():
        Analysis.objects.filter(job=attempt.job_id).update(result=result)


def delete_analysis(*, analysis: Analysis) -> None:
    analysis.delete()


def _analyse(analysis: Analysis, attempt: jobs.Attempt) -> dict[str, object]:
    wordnet = load_project_wordnet(analysis.project)
    if wordnet is None:
        raise RelatumError(
            f"The analysis needs WordNet, which is not ready. {HOW_TO_GET}", code="no_wordnet"
        )
    return study_folksonomy(
        load_folksonomy(analysis.source),
        wordnet,
        [scored_pairs(benchmark) for benchmark in current_benchmarks(analysis.project)],
        name=analysis.source.name,
        progress=attempt.report,
    ).as_json()
