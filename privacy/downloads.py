"""Downloads that the pages and the API share."""

from django.http import HttpResponse

from privacy import queries
from privacy.models import Release
from projects.downloads import download, table_style


def release_response(release: Release, style: str) -> HttpResponse:
    content = queries.release_file(release, table_style(style))
    simulated = bool(release.campaign and release.campaign.simulated)
    return download(content, name=f"released {release.kind}", style=style, simulated=simulated)
