"""Checking that participants will reach this very site."""

import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx2
from django.conf import settings
from django.urls import reverse

from annotate.queries.checklist import is_local
from projects.errors import Refusal
from projects.identifiers import site_proof


def public_address() -> str:
    url = settings.PUBLIC_URL or ""
    # A stand-in for Prolific on this computer has its participants here too.
    if not url.startswith("https://") or (_is_private(url) and not is_local(settings.PROLIFIC_URL)):
        cause = "Participants need a public address with HTTPS. The site's operator sets it as "
        raise Refusal("no_public_address", f"{cause}RELATUM_URL, which is now {url or 'empty'}.")
    return url


def require_reachable() -> None:
    """Ask the public address something that only this site can answer."""
    url, question = public_address(), secrets.token_hex(16)
    try:
        response = httpx2.get(url + reverse("site-proof", args=[question]), timeout=15)
    except httpx2.HTTPError as error:
        why = "has no valid certificate" if "CERTIFICATE" in str(error) else "does not answer"
        raise Refusal("address_unreachable", f"The public address, {url}, {why}.") from None
    if response.text != site_proof(question):
        cause = f"The public address, {url}, does not lead to this site ({response.status_code})."
        raise Refusal("address_elsewhere", cause)


def _is_private(url: str) -> bool:
    try:
        return not ip_address(urlsplit(url).hostname or "").is_global
    except ValueError:
        return is_local(url)
