from django.db.models import OuterRef
from django.http import HttpResponse
from django.views.decorators.cache import never_cache

from annotate.models import Campaign, Pair, PairSet, Vocabulary, Word
from annotate.queries.design import project_design
from annotate.queries.progress import with_totals
from evaluation.actions.extending import offer_for
from evaluation.models import Benchmark
from evaluation.queries import benchmarks as queries
from evaluation.queries.verdicts import find_verdict
from measures.kinds import WORDNET
from measures.queries import vocabulary_sources, wordnet_source
from projects.access import fetch
from projects.counting import count_of
from projects.models import Project
from projects.pages import Request, page
from projects.results import Pending
from relatum_site.overview.steps import next_step, own_sources, project_steps, share_step


@never_cache
def project_page(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    steps = project_steps(project)
    words = count_of(Word.objects.filter(vocabulary=OuterRef("pk")))
    pairs = count_of(Pair.objects.filter(pair_set=OuterRef("pk")))
    vocabularies = Vocabulary.objects.filter(project=project).annotate(size=words)
    pair_sets = PairSet.objects.filter(project=project).annotate(size=pairs)
    campaigns = with_totals(Campaign.objects.filter(project=project))
    leading = queries.leading_benchmark(project)
    finding = verdict = pending = None
    try:
        finding = find_verdict(leading) if leading else None
        verdict = finding and offer_for(finding).verdict
    except Pending as error:
        finding, pending = None, error.job
    return page(
        request,
        "overview/project.html",
        project,
        finding=finding,
        verdict=verdict,
        pending=pending,
        leading=leading,
        design=project_design(project),
        pilots=campaigns.exclude(pilot_of=None),
        states={step.key: "done" if step.done else "" for step in (*steps, share_step(project))}
        | {next_step(steps): "next"},
        imported=vocabulary_sources(project).exclude(checksum="").exclude(kind=WORDNET.key),
        picked=vocabularies.filter(size__gt=0).order_by("-created_at").first(),
        filled=pair_sets.filter(size__gt=0).order_by("-created_at").first(),
        sources=own_sources(project),
        vocabularies=vocabularies.order_by("-created_at"),
        pair_sets=pair_sets.select_related("job").order_by("-created_at"),
        campaigns=campaigns.filter(pilot_of=None),
        benchmarks=Benchmark.objects.filter(project=project).select_related("publication"),
        wordnet=wordnet_source(project),
    )
