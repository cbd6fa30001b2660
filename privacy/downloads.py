"""Downloads that the pages and the API share."""

from django.http import HttpResponse

from privacy import queries
from privacy.models import Release
from projects.downloads import download, table_file_format


def release_response(release: Release, file_format: str) -> HttpResponse:
    content = queries.release_file(release, table_file_format(file_format))
    simulated = bool(release.campaign and release.campaign.simulated)
    return download(
        content, name=f"released {release.kind}", file_format=file_format, simulated=simulated
    )
