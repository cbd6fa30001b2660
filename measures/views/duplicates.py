"""Tags that are probably one, and importing a copy in which they are merged."""

from django.http import HttpResponse
from django.shortcuts import redirect

from measures.actions.folksonomies import merge_tags
from measures.models import Source
from measures.queries import duplicate_tags
from projects.access import fetch
from projects.downloads import download, table_file_format
from projects.pages import Request, page, role_for
from relatum.design.duplicates import duplicates_table


def duplicates_page(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, role_for(request))
    found = duplicate_tags(source)
    if request.method == "POST":
        chosen = set(request.POST.getlist("merge"))
        merges = [(one.tag, one.merge_into) for at, one in enumerate(found) if str(at) in chosen]
        return redirect(merge_tags(source=source, merges=merges))
    return page(
        request, "measures/duplicates.html", source.project, source=source, duplicates=found
    )


def download_duplicates(request: Request, id: str, file_format: str) -> HttpResponse:
    source = fetch(Source, request.user, id)
    content = duplicates_table(duplicate_tags(source), table_file_format(file_format))
    return download(content, name=f"{source.name} duplicate tags", file_format=file_format)
