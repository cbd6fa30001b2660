"""The job that makes a release, and the review that finishes one of comments."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F

from evaluation.actions import publishing
from evaluation.queries.benchmarks import current_benchmarks, scored_pairs
from measures import kinds
from measures.queries import load_folksonomy, load_source
from privacy import queries
from privacy.models import Release
from projects import jobs
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job
from relatum.errors import RelatumError
from relatum.privacy import release as library
from relatum.privacy import table
from relatum.privacy.columns import Protected
from relatum.privacy.documents import microaggregate_documents, sanitised_release
from relatum.privacy.grouping import Tick, check_k
from relatum.privacy.read_sets import tag_sets
from relatum.privacy.sanitise import REDACTED, Change, Sanitiser, apply_changes
from relatum.privacy.sets import SetAnonymiser

_UNKNOWN_KEPT = 10_000


def make_release(attempt: jobs.Attempt) -> None:
    mine = Release.objects.filter(job=attempt.job_id)  # It is gone after a withdrawal.
    release = mine.first()
    fields = {} if release is None else _make(release, attempt)
    with attempt.commit(), suppress(Release.DoesNotExist):
        release = lock_with_bundle(mine.get())
        if release.attachment and not publishing.public_since(release.attachment.benchmark):
            publishing.detach(attachment=release.attachment)
        made_at = Job.objects.get(pk=attempt.job_id).created_at
        mine.update(**fields, made_with=release.settings, made_at=made_at, attachment_is_older=True)


def lock_with_bundle(release: Release) -> Release:
    """Lock the campaign whose bundle holds it first, as a withdrawal does, and then the release."""
    if release.attachment and (campaign := release.attachment.benchmark.campaign):
        lock(campaign)
    return lock(release)


def check_settings(release: Release) -> None:
    """Refuse at once what its job would fail on, as far as the first rows of a table show."""
    settings = release.settings
    if settings["method"] == "sanitise":
        _sanitiser(release, queries.comments(release))
    elif release.kind == Release.Kind.COMMENTS:
        check_k(settings["k"], len(queries.comments(release)))
    elif release.source:
        queries.semantics(release, settings.get("taxonomy"))
        check_k(settings["k"], load_folksonomy(release.source).report.filtered.users)
    else:
        data, is_whole = queries.first_records(release)
        protect, options = _table_arguments(release)
        del options["whole_taxonomy"]
        table.check_settings(data, protect, **options, is_whole=is_whole)
        if is_whole:
            check_k(settings["k"], len(data.rows))


@transaction.atomic
def review_comments(
    *, release: Release, job: str, decisions: Sequence[Mapping[str, Any]]
) -> Release:
    """Settle some comments of the run `job`. The last one finishes the release."""
    release = lock(release)
    if release.review is None or release.job_id != job:
        raise Refusal("not_in_review", "These comments are no longer under review.")
    for decision in decisions:
        if not 0 <= decision["comment"] < len(release.review):
            raise RelatumError(
                f"There is no comment {decision['comment']}.", code="unknown_comment"
            )
        entry = release.review[decision["comment"]]
        entry["released"] = None if decision.get("leave_out") else _decided(entry, decision)
    if all("released" in entry for entry in release.review):
        made = sanitised_release(
            [entry["text"] for entry in release.review],
            [entry["released"] for entry in release.review],
            warnings=(release.report or {})["warnings"],
            **_queries(release),
        )
        vars(release).update(_finished(made), review=None)
    release.save()
    release.refresh_from_db()
    return release


def _decided(entry: Mapping[str, Any], decision: Mapping[str, Any]) -> str:
    changes, chosen = [Change(**one) for one in entry["changes"]], decision.get("replacements", [])
    if len(chosen) != len(changes):
        raise RelatumError(
            f"Comment {decision['comment']} needs {len(changes)} replacements.",
            code="wrong_replacement_count",
        )
    text = apply_changes(
        entry["text"], [replace(c, replacement=x) for c, x in zip(changes, chosen, strict=True)]
    )
    for words in filter(None, decision.get("also_remove", ())):
        text, count = re.subn(rf"(?<!\w){re.escape(words)}(?!\w)", REDACTED, text, flags=re.I)
        if not count and words.lower() not in entry["text"].lower():
            raise RelatumError(
                f"“{words}” is not in its comment, so it cannot be removed.", code="not_in_comment"
            )
    return text


def _make(release: Release, attempt: jobs.Attempt) -> dict[str, Any]:
    k, method = release.settings["k"], release.settings["method"]
    attempt.report(0.05, "Reading the data")
    if method == "sanitise":
        return _propose(release, partial(attempt.report, 0.5, "Looking for telling terms"))
    make, done = _maker(release), list[int]()

    def reported(size: int) -> library.Release:
        done.append(size)
        return make(size, partial(attempt.report, len(done) / 7, f"Trying groups of {size}"))

    made = reported(k)
    if method != "private":
        made = replace(
            made, details={**made.details, "trade_off": library.trade_off(reported, made, k)}
        )
    return _finished(made)


def _maker(release: Release) -> Callable[[int, Tick], library.Release]:
    settings = release.settings
    if release.kind == Release.Kind.COMMENTS:
        texts = queries.comments(release)
        return lambda k, tick: microaggregate_documents(texts, k=k, tick=tick, **_queries(release))
    if release.source:
        sets = tag_sets(load_folksonomy(release.source))
        check_k(settings["k"], len(sets))
        anonymiser = SetAnonymiser(sets, queries.semantics(release, settings.get("taxonomy")))
        benchmarks = [scored_pairs(one) for one in current_benchmarks(release.project)]
        return lambda k, tick: anonymiser.release(k, benchmarks=benchmarks, tick=tick)
    data, (protect, options) = queries.microdata(release), _table_arguments(release)
    return lambda k, tick: table.anonymise_table(data, protect, k=k, tick=tick, **options)


def _table_arguments(release: Release) -> tuple[list[Protected], dict[str, Any]]:
    settings, (protect, keep) = release.settings, queries.protected_columns(release)
    return protect, {
        "keep": keep,
        "method": settings["method"],
        "epsilon": settings.get("epsilon") if settings["method"] == "private" else None,
        "whole_taxonomy": settings.get("whole_taxonomy", False),
    }


def _sanitiser(release: Release, texts: Sequence[str]) -> Sanitiser:
    settings = release.settings
    taxonomy = queries.semantics(release, settings.get("taxonomy")).taxonomy
    if taxonomy is None or not texts:
        cause = "Sanitising needs a taxonomy, such as WordNet. Choose one in the settings."
        raise RelatumError(cause if texts else "No rater left a comment.", code="no_comments")
    corpus = settings.get("corpus") and queries.source_of(
        release, settings["corpus"], kinds.CORPUS.key
    )
    return Sanitiser(
        taxonomy,
        corpus=load_source(corpus) if corpus else None,
        sensitive=settings.get("sensitive", ()),
        threshold=settings.get("threshold") or None,
    )


def _propose(release: Release, tick: Tick) -> dict[str, Any]:
    texts = queries.comments(release)
    sanitiser, review = _sanitiser(release, texts), []
    for text in texts:
        tick()
        review.append({"text": text, "changes": [asdict(one) for one in sanitiser.changes(text)]})
    report = {"warnings": sanitiser.warnings}
    return {"review": review, "report": report, "rows": None, "ready": False}


def _queries(release: Release) -> dict[str, Any]:
    settings = release.settings
    return {"queries": settings.get("queries", ()), "risky_queries": settings.get("sensitive", ())}


def _finished(made: library.Release) -> dict[str, Any]:
    report = made.as_json() | {
        "unknown": {name: values[:_UNKNOWN_KEPT] for name, values in made.unknown.items()},
        "has_header": bool(made.header),
    }
    rows = [made.header, *made.rows] if made.header else made.rows
    return {"report": report, "rows": rows, "ready": True, "runs": F("runs") + 1}
