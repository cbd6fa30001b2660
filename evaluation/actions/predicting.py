"""Keeping each folksonomy's tag prediction up to date with the project's measures."""

from functools import partial
from typing import Any

from django.db import transaction

from evaluation.models import TagPrediction
from evaluation.queries.benchmarks import SEED
from evaluation.queries.predictions import prediction_of, testable_measures
from measures.actions.folksonomies import with_held_out_posts
from measures.models import RegisteredMeasure, Source
from measures.queries import build_from, folksonomies, load_source, require_folksonomy
from projects import jobs
from projects.locks import lock
from projects.models import Job, Project
from relatum.evaluation.tag_prediction import predict_tags
from relatum.measures.protocol import Measure
from relatum.sources.folksonomy.folksonomy import Folksonomy

PREDICT_TAGS = "predict-tags"


@transaction.atomic
def start_prediction(*, source: Source) -> TagPrediction:
    """Test the folksonomy `source`, unless that is done or under way for today's measures."""
    require_folksonomy(source)
    lock(source.project)
    prediction = prediction_of(source) or TagPrediction(source=source)
    measures = {name: measure.id for name, measure in testable_measures(source).items()}
    earlier = lock(prediction.job) if prediction.pk else None
    if earlier and earlier.state != Job.State.FAILED and measures == prediction.measures:
        return prediction
    prediction.measures, prediction.result = measures, None
    if earlier and earlier.state == Job.State.QUEUED:
        prediction.save()  # Its job has yet to read the list.
        return prediction
    prediction.job = jobs.enqueue(project=source.project, kind=PREDICT_TAGS, is_long=True)
    prediction.save()
    if earlier:
        earlier.delete()  # If it is running, that stops it.
    return prediction


def update_predictions(*, project: Project, also: Source | None = None) -> None:
    """Repeat the tests in `project` whose measures have changed, and start one for `also`."""
    tested = dict(
        TagPrediction.objects.filter(source__project=project).values_list("source", "measures")
    )
    for source in folksonomies(project).exclude(checksum=""):
        now = {name: measure.id for name, measure in testable_measures(source).items()}
        if tested.get(source.pk, None if source == also else now) != now:
            start_prediction(source=source)


def run_prediction(attempt: jobs.Attempt) -> None:
    prediction = TagPrediction.objects.filter(job=attempt.job_id).first()
    result = prediction and _predict(prediction.source, attempt)  # It may have been deleted.
    with attempt.commit():
        TagPrediction.objects.filter(job=attempt.job_id).update(result=result)


def _predict(source: Source, attempt: jobs.Attempt) -> dict[str, Any]:
    def build(measure: RegisteredMeasure, training: Folksonomy) -> Measure:
        return build_from(measure, lambda one: training if one == source else load_source(one))

    makers = {name: partial(build, one) for name, one in testable_measures(source).items()}
    folksonomy = with_held_out_posts(source, attempt.report)
    return predict_tags(folksonomy, makers, SEED, progress=attempt.report).as_json()
