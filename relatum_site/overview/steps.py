"""Where a project stands in its steps."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from annotate.models import Campaign, Pair, PairSet, Vocabulary, Word
from evaluation.models import Benchmark, Publication, Run
from measures.kinds import FOLKSONOMY
from measures.models import Source
from measures.queries import vocabulary_sources
from privacy.models import Release
from projects.models import Project


@dataclass(frozen=True)
class Step:
    key: str
    url: str | None
    """The page of the step's newest object. One that is empty comes after all others."""
    done: bool


def project_steps(project: Project) -> list[Step]:
    campaigns = Campaign.objects.filter(project=project, pilot_of=None)
    launched = campaigns.exclude(state=Campaign.State.DRAFT)
    vocabularies = Vocabulary.objects.filter(project=project)
    words = Word.objects.filter(vocabulary=OuterRef("pk"))
    pair_sets = PairSet.objects.filter(project=project)
    pairs = Pair.objects.filter(pair_set=OuterRef("pk"))
    benchmarks = Benchmark.objects.filter(project=project, retired_at=None)
    frozen = benchmarks.exclude(campaign=None)
    scored = Run.objects.filter(benchmark__in=frozen, pairs_scored__isnull=False)
    # Each step's key, the route and rows of its page, and the rows that show it to be done.
    table = [
        ("vocabulary", "vocabulary", *_filled_first(vocabularies, Exists(words))),
        ("pairs", "pair-set", *_filled_first(pair_sets, Exists(pairs))),
        ("campaign", "campaign", campaigns, launched),
        ("agreement", "dashboard", launched, frozen),
        ("benchmark", "benchmark", benchmarks, frozen),
    ]
    sources = sorted(own_sources(project), key=lambda source: not source.is_ready)
    address = sources[0].get_absolute_url() if sources else None
    steps = [Step("source", address, any(source.is_ready for source in sources))]
    for key, route, rows, proof in table:
        newest = rows.values_list("pk", flat=True).first()
        steps.append(Step(key, newest and reverse(route, args=[newest]), proof.exists()))
    return [*steps, Step("results", reverse("results", args=[project.id]), scored.exists())]


def own_sources(project: Project) -> list[Source]:
    """The project's folksonomies or, without any, its other sources of words."""
    added = [one for one in vocabulary_sources(project) if not one.definition.is_built_in]
    return [one for one in added if one.kind == FOLKSONOMY.key] or added


def _filled_first(rows: QuerySet, is_filled: Exists) -> tuple[QuerySet, QuerySet]:
    """All the rows, the filled ones first, and the filled ones alone."""
    marked = rows.alias(is_filled=is_filled)
    return marked.order_by("-is_filled", "-created_at"), rows.filter(is_filled)


def share_step(project: Project) -> Step:
    """It may come at any time or never, so it is never the next one."""
    public = Publication.objects.filter(benchmark__project=project, published_at__isnull=False)
    public = public.filter(benchmark__retired_at=None)
    done = public.exists() or Release.objects.filter(project=project, ready=True).exists()
    frozen = Benchmark.objects.filter(project=project, retired_at=None).exclude(campaign=None)
    if newest := frozen.values_list("pk", flat=True).first():
        return Step("share", reverse("share", args=[newest]), done)
    return Step("share", reverse("releases", args=[project.id]), done)


def next_step(steps: list[Step]) -> str | None:
    """The one after the last that is done; a study may begin with uploaded pairs."""
    after = max((at + 1 for at, step in enumerate(steps) if step.done), default=0)
    return steps[after].key if after < len(steps) else None
