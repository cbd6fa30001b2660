import os
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver, reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "relatum_site.settings")
_django = get_wsgi_application()

# Import every view now, so that the first rater does not wait for it.
get_resolver().check()
_RATER_API = frozenset(
    reverse(name) for name in get_resolver().reverse_dict if str(name).startswith("rater-")
)


def is_for_raters(path: str) -> bool:
    return path in _RATER_API or path.startswith(("/rate/", settings.STATIC_URL))


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    if settings.SECURE_PROXY_SSL_HEADER:
        # Only a proxy knows how a request came. One that does not say, as many tunnels do not,
        # would otherwise be redirected to https for ever.
        environ.setdefault(*settings.SECURE_PROXY_SSL_HEADER)
    return _django(environ, start_response)
