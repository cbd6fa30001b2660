"""Random ids for URLs, and secrets that are stored only as hashes."""

import hashlib
import secrets

from django.urls.converters import StringConverter
from django.utils.crypto import salted_hmac

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Nothing that is easily misread.
ID_LENGTH = 12
ID_PATTERN = f"[a-z0-9]{{{ID_LENGTH}}}"


def random_id(length: int = ID_LENGTH) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def new_secret() -> str:
    return random_id(40)


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class IdConverter(StringConverter):
    regex = ID_PATTERN


def site_proof(question: str) -> str:
    """An answer that only a site with this secret key gives, and that opens nothing."""
    return salted_hmac("site proof", question, algorithm="sha256").hexdigest()
