"""The proof of work that a place on an open link costs: ALTCHA's challenges, and their solutions.

The hash is scrypt, since ALTCHA's solver for it is WebAssembly. That runs at nearly a native
program's speed, and also over plain HTTP, where browsers withhold `crypto.subtle`.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import altcha
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate.models import Campaign
from projects.errors import Refusal

SCRYPT_COST = 2**12
"""4 MB for each try. Making a challenge costs the server one try, and checking it none."""
MOST_TRIES = 300
"""The answer is a random number below this, so nobody needs over twice the average time."""
LIFETIME = timedelta(minutes=30)

_FAULTS = {
    "proof_required": "A place in this study needs a proof of work.",
    "proof_wrong": "This proof of work does not solve a challenge of this study.",
    "proof_expired": "This proof of work has expired.",
    "proof_used": "This proof of work has already taken a place.",
}


class _Unproven(Refusal):
    def __init__(self, code: str) -> None:
        super().__init__(code, f"{_FAULTS[code]} Solve `challenge`, and send it as `proof`.")


def new_challenge(campaign: Campaign) -> dict[str, Any]:
    """It is signed, so nothing is stored until its solution takes a place."""
    return altcha.create_challenge(
        "SCRYPT",
        SCRYPT_COST,
        counter=secrets.randbelow(MOST_TRIES),
        expires_at=timezone.now() + LIFETIME,
        hmac_secret=_key(campaign, "challenge"),
        hmac_key_secret=_key(campaign, "solution"),
    ).to_dict()


def unused_nonce(campaign: Campaign, proof: str) -> str:
    """The nonce of the challenge that `proof` solves, to store with the rater whom it admits.

    ALTCHA itself accepts a solution any number of times. Call this under the campaign's lock.
    """
    if not proof:
        raise _Unproven("proof_required")
    found = altcha.verify_solution(
        proof, _key(campaign, "challenge"), hmac_key_secret=_key(campaign, "solution")
    )
    if not found.verified:
        raise _Unproven("proof_expired" if found.expired else "proof_wrong")
    nonce = altcha.Payload.from_base64(proof).challenge.parameters.nonce
    if campaign.raters.filter(proof_nonce=nonce).exists():
        raise _Unproven("proof_used")
    return nonce


@contextmanager
def offering_challenge(campaign: Campaign) -> Iterator[None]:
    """Add a new challenge to the refusal of a proof. Enter it first, so that no lock waits."""
    try:
        yield
    except _Unproven as refusal:
        refusal.more = {"challenge": new_challenge(campaign)}
        raise


def _key(campaign: Campaign, use: str) -> bytes:
    """Each campaign has its own, so a solution is good for no other."""
    return salted_hmac(f"proof of work: {use}", campaign.pk, algorithm="sha256").digest()
