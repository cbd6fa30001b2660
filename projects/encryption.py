"""Secrets that the site must be able to read again, such as another service's key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from relatum.errors import RelatumError


def encrypt(secret: str) -> str:
    """The `secret` in a form that only the site's secret key opens. Nothing stays nothing."""
    return secret and _cipher().encrypt(secret.encode()).decode()


def decrypt(stored: str) -> str:
    """The secret that `encrypt` turned into `stored`."""
    try:
        return stored and _cipher().decrypt(stored).decode()
    except InvalidToken:
        cause = "The site's secret key has changed, so an admin must enter this key again."
        raise RelatumError(cause, code="key_unreadable") from None


def _cipher() -> Fernet:
    key = salted_hmac("relatum stored secrets", "1", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
