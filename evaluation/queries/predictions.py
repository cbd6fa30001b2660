"""Tag prediction on a project's folksonomies, and suggesting tags with its winner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from evaluation.models import TagPrediction
from evaluation.queries.verdicts import Finding
from measures.models import RegisteredMeasure, Source
from measures.queries import build_measure, folksonomies, load_folksonomy
from projects.models import Project
from relatum.errors import RelatumError, unknown
from relatum.measures.predictors import MOST_TAGS, PREDICTORS, suggest_tags

USUAL_PREDICTOR = "regression"
MOST_GIVEN_TAGS = 100


@dataclass(frozen=True)
class Suggestions:
    by: str
    suggestions: list[dict[str, Any]]
    unknown: list[str]
    """The given tags that are not among those that are predicted."""


def testable_measures(source: Source) -> dict[str, RegisteredMeasure]:
    """By name, those that can score every two tags of the folksonomy `source` quickly, for free."""
    quick = Q(source=source) | Q(kind__in=("vector-cosine", "model"))
    measures = RegisteredMeasure.objects.filter(quick, project=source.project_id)
    return {
        f"{measure.name} (measure)" if measure.name in PREDICTORS else measure.name: measure
        for measure in measures.select_related("source")
    }


def prediction_of(source: Source) -> TagPrediction | None:
    return TagPrediction.objects.filter(source=source).select_related("job", "source").first()


def result_of(prediction: TagPrediction | None) -> dict[str, Any]:
    """Empty until the `prediction` is done."""
    return (prediction and prediction.result) or {}


def leading_folksonomy(project: Project, finding: Finding | None = None) -> Source | None:
    """That of the best folksonomy measure in `finding`, or else the newest in `project`."""
    ready = list(folksonomies(project).exclude(checksum=""))
    ranked = [run.measure.source for run, _ in finding.rows] if finding else []
    return next((source for source in (*ranked, *ready) if source in ready), None)


def side_by_side(finding: Finding, prediction: TagPrediction | None) -> list[dict[str, Any]]:
    """A row for each measure, with its standing in `finding` and its result in `prediction`."""
    results = result_of(prediction).get("results", ())
    predicted = {one["measure"]: one for one in results}
    rows = [
        {"name": one.measure, "people": one, "tags": predicted.pop(one.measure, None)}
        for one in finding.verdict.standings
    ]
    return rows + [{"name": name, "people": None, "tags": one} for name, one in predicted.items()]


def suggest(source: Source, tags: Sequence[str], *, by: str = "", count: int = 5) -> Suggestions:
    """Up to `count` further tags from the folksonomy `source`, for a post that has these `tags`.

    `by` names a predictor or a tested measure. Without it, the winner of tag prediction is used.
    """
    if len(tags) > MOST_GIVEN_TAGS:
        raise RelatumError(f"Give at most {MOST_GIVEN_TAGS} tags.", code="too_many_tags")
    folksonomy, measures = load_folksonomy(source), testable_measures(source)
    names, prediction = [*PREDICTORS, *measures], prediction_of(source)
    if not by:
        best = result_of(prediction).get("best")
        by = best if best in names else USUAL_PREDICTOR
    if by not in names:
        raise unknown("predictor or measure", by, names)
    rule = build_measure(measures[by]) if by in measures else by
    found = suggest_tags(folksonomy, tags, by=rule, count=count)
    rows = {tag: folksonomy.find(tag) for tag in tags}
    absent = [tag for tag, row in rows.items() if row is None or row >= MOST_TAGS]
    return Suggestions(by, [{"tag": tag, "score": score} for tag, score in found], absent)
