"""Importing a large file of ratings in a job, which leaves the web processes to raters."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.db import transaction

from annotate.actions.imports import read_judgments, store_judgments
from annotate.models import Campaign, RatingsImport
from projects import jobs
from projects.actions.uploads import delete_upload
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job, Upload, User
from projects.waiting import failure_of, finish_jobs, wait_for
from relatum.errors import RelatumError
from relatum.files.table import TableFormat

IMPORT_RATINGS = "import-ratings"
LARGEST_AT_ONCE = 1_000_000
"""In bytes: some 30,000 ratings."""
_NOT_THE_FILES_FAULT = (
    *("unexpected", "worker_stopped", "cancelled", "deleted", "disk_full", "no_storage"),
)


@transaction.atomic
def start_import(
    *,
    upload: Upload,
    table_format: TableFormat,
    by: User | None,
    is_awaited: bool = False,
    **options: Any,
) -> RatingsImport:
    """`options` are the `name`, `simulated` and the scale. Asking twice imports once.

    One that `is_awaited` by a request does not queue behind long jobs.
    """
    earlier = RatingsImport.objects.filter(upload=lock(upload))
    if under_way := earlier.exclude(job__state=Job.State.FAILED).first():
        return under_way
    return RatingsImport.objects.create(
        project=upload.project,
        upload=upload,
        job=jobs.enqueue(project=upload.project, kind=IMPORT_RATINGS, is_long=not is_awaited),
        by=by,
        options=options | {"table_format": asdict(table_format)},
    )


def finish_import(started: RatingsImport) -> tuple[Campaign, RatingsImport]:
    """Wait until its campaign is there and frozen."""
    job = wait_for(started.job)
    if job is None:
        raise Refusal("deleted", "The project was deleted meanwhile.")
    started.refresh_from_db()
    if started.campaign is None and job.error_code in _NOT_THE_FILES_FAULT:
        raise failure_of(job)
    if started.campaign is None:
        raise RelatumError(job.error, code=job.error_code)
    finish_jobs(subject=started.campaign.id)
    return Campaign.objects.get(pk=started.campaign.pk), started


def run_import(attempt: jobs.Attempt) -> None:
    row = RatingsImport.objects.get(job=attempt.job_id)
    if (upload := row.upload) is None:
        raise RelatumError("The file is no longer here. Upload it again.", code="no_file")
    options = dict(row.options)
    attempt.report(0.1, "Reading the file")
    read = read_judgments(
        upload.input_file,
        table_format=TableFormat(**options.pop("table_format")),
        **{end: options.pop(end, None) for end in ("scale_min", "scale_max")},
    )
    attempt.report(0.4, "Storing the ratings")

    @contextmanager
    def commit(campaign: Campaign) -> Iterator[None]:
        with attempt.commit():
            yield
            row.campaign, row.reading, row.notes = campaign, read.reading, read.notes
            row.save(update_fields=["campaign", "reading", "notes"])
            delete_upload(upload=upload)

    store_judgments(
        read, project=row.project, file_name=upload.name, by=row.by, commit=commit, **options
    )
