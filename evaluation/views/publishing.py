"""Sharing a benchmark version, and the pages that anybody may then see."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.queries.checklist import is_local
from evaluation.actions import publishing
from evaluation.downloads import benchmark_download, bundle_response
from evaluation.forms import PublicationForm
from evaluation.models import Benchmark, Bundle, Publication
from evaluation.queries.verdicts import find_verdict
from projects.access import fetch
from projects.downloads import table_file_format
from projects.models import Role
from projects.pages import Request, bind, page, role_for, site_address
from relatum.publishing.bundle.dataset import LICENCES

_PAIRS_A_PAGE = 100


def share(request: Request, id: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id, role_for(request, Role.OWNER))
    publication, site = publishing.publication_of(benchmark), site_address(request)
    if "withdraw" in request.POST:
        publishing.withdraw(benchmark=benchmark, by=request.user)
        messages.success(
            request, "The page is withdrawn. Copies that were downloaded remain.", "unpublished"
        )
        return redirect("share", id)
    if benchmark.retired_at:
        return redirect(benchmark)
    form = bind(PublicationForm, request, instance=publishing.publication_of(benchmark))
    if form.is_valid():
        publishing.describe(benchmark=benchmark, **form.cleaned_data)
        if "publish" in request.POST:
            publishing.publish(benchmark=benchmark, site=site, by=request.user)
        messages.success(
            request, "It is public." if "publish" in request.POST else "Saved.", "saved"
        )
        return redirect("share", id)
    verdict = publishing.verdict_of(publication)
    return page(
        request,
        "evaluation/share.html",
        benchmark.project,
        benchmark=benchmark,
        publication=publication,
        form=form,
        link=site + publication.get_absolute_url(),
        link_is_local=is_local(site),
        methods=publishing.methods_of(publication),
        holds_verdict=verdict
        and not Bundle.objects.filter(benchmark=benchmark, format_version=1).exists(),
        is_scoring=not (verdict or publication.published_at) and find_verdict(benchmark).waiting,
        citation=publishing.cite(publication, site),
    )


def download_bundle(request: Request, id: str) -> HttpResponse:
    return bundle_response(request, fetch(Benchmark, request.user, id))


@login_not_required
@require_safe
@never_cache
def public_page(request: HttpRequest, id: str) -> HttpResponse:
    publication = _published(id)
    benchmark = publication.benchmark
    later = Publication.objects.filter(
        benchmark__campaign=benchmark.campaign_id,
        benchmark__version__gt=benchmark.version,
        benchmark__retired_at=None,
        published_at__isnull=False,
    )
    context: dict[str, object] = {
        "publication": publication,
        "benchmark": benchmark,
        "later": later.order_by("benchmark__version").last(),
    }
    if benchmark.retired_at:
        return render(request, "evaluation/public_retired.html", context)
    pairs = benchmark.pairs.order_by("-mean", "id")
    context |= {
        "licence": LICENCES[publication.licence],
        "board": publishing.leaderboard_of(publication),
        "methods": publishing.methods_of(publication),
        "verdict": publication.verdict,
        "citation": publishing.cite(publication, site_address(request)),
        "shown": Paginator(pairs, _PAIRS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "evaluation/public.html", context)


@login_not_required
@require_safe
@never_cache
def public_file(request: HttpRequest, id: str, what: str, file_format: str) -> HttpResponse:
    publication = _published(id)
    benchmark = publication.benchmark
    if (what, file_format) == ("bundle", "zip"):
        return bundle_response(request, benchmark)
    if what != "benchmark":
        raise Http404
    name = f"{publication} v{benchmark.version}"
    return benchmark_download(benchmark, what, table_file_format(file_format), name=name)


def _published(id: str) -> Publication:
    public = Publication.objects.filter(benchmark__project__delete_after=None)
    return get_object_or_404(public, benchmark=id, published_at__isnull=False)
