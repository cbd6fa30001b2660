"""A version's description, its bundle and its public page."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.models import Event
from evaluation.models import Attachment, Benchmark, Bundle, Publication
from evaluation.queries.baselines import baselines_of
from evaluation.queries.benchmarks import has_few_pairs, is_small, scored_pairs
from evaluation.queries.exports import require_raw_ratings, score_rows
from evaluation.queries.frozen import frozen_judgments
from evaluation.queries.rankings import board
from evaluation.queries.verdicts import Record, find_verdict
from projects.access import role_in
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Role, User
from projects.results import Stored
from projects.stored_files import StoredFile
from relatum.publishing.bundle.bundle import write_bundle
from relatum.publishing.bundle.citation import citation
from relatum.publishing.bundle.dataset import Credits, Dataset, Procedure
from relatum.publishing.bundle.methods import methods_paragraph

DESCRIBED = ("title", "authors", "licence", "description", "url")
NOTHING_KEPT = {"verdict": None, "leaderboard": None, "methods": ""}


def as_address(text: str) -> str:
    """A DOI's web address, if `text` is one such as 10.1000/182 or doi:10.1000/182. Else `text`."""
    found = re.fullmatch(r"(?i)(?:doi: ?)?(10\.\d{4,9}(?:\.\d+)*/\S+)", text.strip())
    return "https://doi.org/" + quote(found[1], safe="/():;") if found else text


def publication_of(benchmark: Benchmark) -> Publication:
    """The saved one or, until there is one, a draft like that of the version before."""
    if not benchmark.campaign_id:
        raise Refusal("imported", "Only its own authors can publish an imported benchmark.")
    saved = Publication.objects.filter(
        benchmark__campaign=benchmark.campaign_id, benchmark__version__lte=benchmark.version
    )
    if (latest := saved.order_by("benchmark__version").last()) is None:
        return Publication(
            benchmark=benchmark, title=benchmark.name, authors=benchmark.project.name
        )
    if latest.benchmark_id == benchmark.id:
        return latest
    return Publication(benchmark=benchmark, **{name: getattr(latest, name) for name in DESCRIBED})


@transaction.atomic
def describe(*, benchmark: Benchmark, **fields: Any) -> Publication:
    publication = publication_of(lock(benchmark))
    if publication.published_at:
        raise Refusal("published", "Withdraw the public page before you change its description.")
    vars(publication).update(fields)
    publication.save()
    return publication


def publish(*, benchmark: Benchmark, site: str, by: User) -> Publication:
    """`site` is this site's address. A bundle that cites another, or lacks a verdict, is remade."""
    publication = publication_of(benchmark)
    require_raw_ratings(benchmark)
    verdict = verdict_of(publication)
    if not publication.published_at:
        outdated = ~Q(site=site) | (Q(format_version=1) if verdict else Q())
        Bundle.objects.filter(outdated, benchmark=benchmark).delete()
    _bundle(publication, verdict, site)  # Visitors then only ever read it.
    leaderboard = publication.leaderboard or board(benchmark).record
    kept = {"verdict": verdict, "leaderboard": leaderboard, "methods": methods_of(publication)}
    return _set_published(benchmark, by, is_public=True, kept=kept)


def withdraw(*, benchmark: Benchmark, by: User) -> Publication:
    return _set_published(benchmark, by, is_public=False, kept=NOTHING_KEPT)


def verdict_of(publication: Publication) -> Record | None:
    """While it is public, the verdict as it stood on publishing. Otherwise, today's."""
    if publication.published_at:
        return publication.verdict
    return find_verdict(publication.benchmark).record


def leaderboard_of(publication: Publication) -> Record:
    """As it stood on publishing. Release 0.1.0 kept none, so one is kept when first asked for."""
    if publication.leaderboard:
        return publication.leaderboard
    record = board(publication.benchmark, as_of=publication.published_at).record
    with transaction.atomic():
        require_raw_ratings(lock(publication.benchmark))
        lacking = Publication.objects.filter(pk=publication.pk, leaderboard__isnull=True)
        lacking.filter(published_at=publication.published_at).update(leaderboard=record)
    return record


def complete_earlier_pages() -> None:
    """Fix the leaderboard and methods text of pages that release 0.1.0 published without them."""
    public = Publication.objects.filter(published_at__isnull=False, benchmark__retired_at=None)
    lacking = Q(leaderboard__isnull=True) | Q(methods="")
    for publication in public.filter(lacking, benchmark__project__delete_after=None):
        with suppress(Refusal):  # It was retired meanwhile.
            leaderboard_of(publication)
            same = public.filter(pk=publication.pk, published_at=publication.published_at)
            same.update(methods=methods_of(publication))


def bundle(*, benchmark: Benchmark, site: str) -> bytes:
    """It is made when first asked for, and again only if its description or measures change."""
    require_raw_ratings(benchmark)
    publication = publication_of(benchmark)
    return _bundle(publication, verdict_of(publication), site)


def _bundle(publication: Publication, verdict: Record | None, site: str) -> bytes:
    benchmark = publication.benchmark
    key = {"benchmark": benchmark, "made_from": _made_from(publication, verdict)}
    # Version 1 had no verdict, and stays as it is whatever becomes of the measures.
    older = Q(benchmark=benchmark, format_version=1, made_from=_made_from(publication, None))
    if stored := Bundle.objects.filter(Q(**key) | older).first():
        return bytes(stored.content)
    content = _BUNDLE.take(benchmark, key["made_from"], verdict, site)
    with transaction.atomic():
        require_raw_ratings(lock(benchmark))  # A rater may have withdrawn meanwhile.
        if key["made_from"] != _made_from(publication_of(benchmark), verdict):
            raise Refusal(
                "changed", "The bundle changed while it was being made. Ask for it again."
            )
        Bundle.objects.filter(benchmark=benchmark).exclude(**key).delete()
        made, _ = Bundle.objects.get_or_create(**key, defaults={"content": content, "site": site})
        return bytes(made.content)


@transaction.atomic
def attach(*, benchmark: Benchmark, name: str, holds: str, content: bytes) -> Attachment:
    require_raw_ratings(lock(benchmark))
    if publication_of(benchmark).published_at:
        raise Refusal("published", "Withdraw the public page before you add to its bundle.")
    if benchmark.attachments.filter(name=name).exists():
        raise Refusal("attached", f"Its bundle holds {name} already. Take that out first.")
    return benchmark.attachments.create(name=name, holds=holds, content=content)


def public_since(benchmark: Benchmark) -> datetime | None:
    """None unless visitors get it. Call it in a transaction, for which the answer then holds."""
    return publication_of(lock(benchmark)).published_at


def require_owner_if_public(benchmark: Benchmark, by: User | None, cause: str) -> None:
    """Refuse a change that reaches a public version, unless `by` is an owner."""
    if public_since(benchmark) and not (by and role_in(benchmark.project, by) == Role.OWNER):
        raise Refusal(
            "published", f"{cause}, so only an owner can do this.", status=HTTPStatus.FORBIDDEN
        )


@transaction.atomic
def detach(*, attachment: Attachment) -> None:
    """An owner or a withdrawal may do this while the version is public."""
    Bundle.objects.filter(benchmark=lock(attachment.benchmark)).delete()
    attachment.delete()


def methods(benchmark: Benchmark, verdict: Record | None) -> str:
    return methods_paragraph(
        scored_pairs(benchmark),
        benchmark.judgment,
        benchmark.summary,
        _procedure(benchmark),
        verdict,
    )


def methods_of(publication: Publication) -> str:
    """While it is public, the text as it stood on publishing. Otherwise, today's."""
    return publication.methods or _methods(publication.benchmark, verdict_of(publication))


def cite(publication: Publication, site: str) -> str:
    benchmark = publication.benchmark
    return citation(
        _credits(publication, site),
        year=benchmark.created_at.year,
        version=benchmark.version,
        content_hash=benchmark.content_hash,
    )


@transaction.atomic
def _set_published(
    benchmark: Benchmark,
    by: User,
    *,
    is_public: bool,
    kept: Mapping[str, object],
) -> Publication:
    publication = publication_of(benchmark := lock(benchmark))
    if is_public:
        require_raw_ratings(benchmark)  # A rater may have withdrawn meanwhile.
    if bool(publication.published_at) != is_public:
        publication.published_at = timezone.now() if is_public else None
        vars(publication).update(kept)
        publication.save()
        action, version = (
            "published" if is_public else "unpublished",
            f"Version {benchmark.version}",
        )
        Event.objects.create(
            campaign_id=benchmark.campaign_id or "", by=by, action=action, detail=version
        )
    return publication


def _made_from(publication: Publication, verdict: Record | None) -> str:
    attached = list(publication.benchmark.attachments.values_list("pk", flat=True))
    described = [getattr(publication, name) for name in DESCRIBED]
    parts = [described, attached, *([verdict["runs"]] if verdict else [])]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _procedure(benchmark: Benchmark) -> Procedure:
    return Procedure(**benchmark.procedure or {})


def _credits(publication: Publication, site: str) -> Credits:
    url = publication.url or site + publication.get_absolute_url()
    names = publication.author_names
    return Credits(publication.title, names, publication.licence, publication.description, url)


def _dataset(publication: Publication, verdict: Record | None, site: str) -> Dataset:
    benchmark = publication.benchmark
    return Dataset(
        credits=_credits(publication, site),
        version=benchmark.version,
        frozen_on=benchmark.created_at.date(),
        content_hash=benchmark.content_hash,
        benchmark=scored_pairs(benchmark),
        scores=score_rows(benchmark),
        kind=benchmark.judgment,
        judgments=frozen_judgments(benchmark),
        summary=benchmark.summary,
        procedure=_procedure(benchmark),
        extras={one.name: (one.holds, bytes(one.content)) for one in benchmark.attachments.all()},
        verdict=verdict and {name: value for name, value in verdict.items() if name != "runs"},
        baselines=baselines_of(benchmark, verdict["runs"]) if verdict else (),
    )


def _write_bundle(benchmark: Benchmark, made_from: str, verdict: Record | None, site: str) -> bytes:
    """`made_from` tells one bundle from the next, and the caller checks it again afterwards."""
    return write_bundle(_dataset(publication_of(benchmark), verdict, site))


_BUNDLE = StoredFile[Benchmark]("bundle", _write_bundle, is_quick=is_small)
_methods = Stored[Benchmark, str](
    "methods",
    "Writing the methods text",
    methods,
    has_few_pairs,
    inputs=lambda benchmark, _: benchmark.procedure,
)
