"""Adding the models that the site's admins offer."""

import json
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from django.db import transaction

from measures import kinds
from measures.actions.measures import register_default_measures
from measures.actions.sources import NAME_LENGTH, create_ready, digest
from measures.models import ModelServer, OfferedModel, Source
from projects import jobs
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Project
from relatum.errors import quoted
from relatum.measures.outside.outside import OutsideMeasure

DOWNLOAD_MODEL = "download-model"


@transaction.atomic
def add_offered_model(*, project: Project, offered: OfferedModel) -> Source:
    """Have a worker download the `offered` model, try it, and register it in `project`."""
    settings = {"name": offered.name, "prefix": as_prefix(offered.prefix) or None}
    for other in Source.objects.filter(project=lock(project), kind=kinds.MODEL.key):
        if all(other.settings.get(name) == value for name, value in settings.items()):
            raise Refusal("registered", f"The project has this already, as {quoted(other.name)}.")
    return Source.objects.create(
        project=project,
        kind=kinds.MODEL.key,
        name=PurePath(offered.name).name[:NAME_LENGTH],
        settings=settings,
        job=jobs.enqueue(project=project, kind=DOWNLOAD_MODEL, is_long=True),
    )


def download_model(attempt: jobs.Attempt) -> None:
    from relatum.sources.models.hub import find_model  # Slow to import, and only workers need it.

    source = Source.objects.get(job=attempt.job_id)
    attempt.report(0, "Looking for the model")
    find_model(source.settings["name"], lambda share, step: attempt.report(0.9 * share, step))
    attempt.report(0.9, "Trying the model")
    measure = OutsideMeasure("model", **source.settings).pinned()
    source.settings["version"], source.report = measure.version, {"version": measure.version}
    source.checksum = digest([measure.kind, measure.name, measure.version, measure.prefix])
    with attempt.commit():
        source.save(update_fields=["settings", "report", "checksum"])
        register_default_measures(source=source)


def add_server_model(
    *, project: Project, kind: str, server: ModelServer, model: str, settings: Mapping[str, Any]
) -> Source:
    """Register one of the models that `server` offers for this `kind` of source. It makes no call.

    `settings` are a `prefix` for embeddings, and `instructions` and a `scale` for a judge.
    """
    if model not in server.models_for(kind):
        raise Refusal("not_offered", f"{server} does not offer the model {quoted(model)}.")
    stored = {"server": server.pk, "model": model, **settings}
    return create_ready(
        project=project,
        kind=kind,
        name=(PurePath(model).name or model)[:NAME_LENGTH],
        settings=stored,
        checksum=digest([kind, json.dumps(stored, sort_keys=True)]),
        report={"server": server.name, "model": model},
    )


def as_prefix(typed: str) -> str:
    """Forms strip the space that must part a prefix from the word, so it is added to `typed`."""
    return typed.strip() and f"{typed.strip()} "
