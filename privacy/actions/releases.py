"""Setting releases up, adding them to bundles, and deleting them."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotate.models import Campaign, Rater
from evaluation.actions import publishing
from evaluation.models import Benchmark
from measures.models import Source
from measures.queries import load_folksonomy
from privacy import queries
from privacy.actions.making import check_settings, lock_with_bundle
from privacy.models import Release
from projects import jobs
from projects.actions.uploads import delete_unused_upload, refuse_if_large
from projects.erasing import erase_from_disk
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Upload, User
from relatum.errors import RelatumError, unknown

MAKE_RELEASE = "make-release"
_SUBJECTS = {
    "answers": "campaign",
    "comments": "campaign",
    "folksonomy": "source",
    "table": "upload",
}


def draft_release(*, kind: str, **subjects: Campaign | Source | Upload | None) -> Release:
    given = {name: subject for name, subject in subjects.items() if subject}
    if list(given) != [_SUBJECTS[kind]]:
        raise RelatumError(
            f"A release of the kind {kind} takes a {_SUBJECTS[kind]}, and no more.",
            code="wrong_subject",
        )
    subject = given[_SUBJECTS[kind]]
    if isinstance(subject, Source):
        load_folksonomy(subject)  # Refuses any other source.
    elif isinstance(subject, Upload):
        refuse_if_large(subject.name, subject.size)
    elif kind == Release.Kind.ANSWERS and not subject.background:
        raise RelatumError("This campaign asks no background questions.", code="no_background")
    return Release.objects.create(project=subject.project, kind=kind, **given)


@transaction.atomic
def start_release(*, release: Release, settings: Mapping[str, Any]) -> Release:
    """Check `settings`, and start a job. Any earlier file stays until that job succeeds."""
    release = lock(release)
    if release.job and release.job.is_active:
        raise Refusal("running", "It is being made. Wait for that, or cancel it.")
    release.settings = {"k": 5, "method": next(iter(release.methods)), **settings}
    if release.settings["method"] not in release.methods:
        raise unknown("method", release.settings["method"], release.methods)
    check_settings(release)
    release.review = None
    release.job = jobs.enqueue(project=release.project, kind=MAKE_RELEASE, is_long=True)
    release.save()
    return release


@transaction.atomic
def create_release(*, settings: Mapping[str, Any], **fields: Any) -> Release:
    return start_release(release=draft_release(**fields), settings=settings)


@transaction.atomic
def add_to_bundle(*, release: Release, benchmark: Benchmark) -> None:
    if benchmark.project_id != release.project_id or benchmark.campaign is None:
        raise RelatumError(
            "A release goes only into the bundle of one of its project's campaigns.",
            code="other_project",
        )
    if release.campaign_id not in (None, benchmark.campaign_id):
        raise RelatumError(
            "Only a campaign's own answers and comments go into its bundle.", code="other_campaign"
        )
    lock(benchmark.campaign)  # As a withdrawal does.
    release = lock_with_bundle(release)
    content = queries.release_file(release, "csv")
    if queries.holds_excluded_raters(release):
        raise Refusal("outdated", "Raters were excluded after this release was made. Run it again.")
    take_out_of_bundle(release=release)
    release.attachment = publishing.attach(
        benchmark=benchmark, name=f"{release.kind}.csv", holds=_described(release), content=content
    )
    release.attachment_is_older = False
    release.save(update_fields=["attachment", "attachment_is_older"])


def take_out_of_bundle(*, release: Release) -> None:
    if release.attachment:
        publishing.detach(attachment=release.attachment)


@transaction.atomic
def delete_release(*, release: Release, by: User | None = None) -> None:
    """If it is in a public bundle, `by` must be an owner."""
    release = lock_with_bundle(release)
    if release.attachment:
        cause = "This release is in a public bundle"
        publishing.require_owner_if_public(release.attachment.benchmark, by, cause)
    take_out_of_bundle(release=release)
    upload = release.upload
    release.delete()
    erase_from_disk()
    if upload:
        delete_unused_upload(upload=upload)


def forget_rater(*, rater: Rater, by: User | None) -> None:
    """What a rater wrote cannot be taken out of a release, so those that may hold it are emptied.

    A member `by` who acts for the rater must be an owner if that changes a public bundle.
    """
    wrote = {Release.Kind.ANSWERS: rater.background, Release.Kind.COMMENTS: rater.comment.strip()}
    holders = rater.campaign.releases.filter(kind__in=[kind for kind in wrote if wrote[kind]])
    for release in holders.select_for_update():
        if not release.attachment:
            continue
        benchmark, finished = release.attachment.benchmark, rater.batch.finished_at
        if (since := publishing.public_since(benchmark)) and finished and since < finished:
            continue  # That file was made before they wrote anything.
        if by:
            cause = "What this rater wrote may be in a public bundle"
            publishing.require_owner_if_public(benchmark, by, cause)
        take_out_of_bundle(release=release)
    holders.update(report=None, review=None, rows=None, ready=False, job=None)


def _described(release: Release) -> str:
    method, k = release.made_with["method"], release.made_with["k"]
    if method == "sanitise":
        return "Raters' comments, shuffled, with some terms changed. Not anonymous."
    if method == "vectors":
        return f"The terms of raters' comments, averaged in groups of {k} or more. Not anonymous."
    if release.kind == Release.Kind.FOLKSONOMY:
        return (
            f"Users' tag sets, one per row, shuffled, and altered so that {k} or more share each."
        )
    what = "Background answers" if release.campaign_id else "A table of people"
    if method == "private":
        return f"{what}, differentially private: ε = {release.made_with['epsilon']:g}."
    uses = {column["use"] for column in release.made_with.get("columns", ())}
    kept = " Some columns are unprotected." if "keep" in uses else ""
    return f"{what}, shuffled, and altered to be {k}-anonymous ({method}).{kept}"
