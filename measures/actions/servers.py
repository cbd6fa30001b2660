"""Registering a model server, which only the site's admins do."""

from urllib.parse import urlsplit

from measures.models import ModelServer
from projects.encryption import encrypt
from relatum.errors import RelatumError


def prepare_server(*, server: ModelServer, key: str = "", drop_key: bool = False) -> None:
    """Check the unsaved changes to `server`, and give it the new `key`, if there is one.

    Otherwise it keeps its key unless told to `drop_key`. A kept key never goes to a new address,
    where it could be read.
    """
    server.address = _base_address(server.address)
    if not (server.embedding_models.strip() or server.chat_models.strip()):
        raise RelatumError("List at least one model that editors may use.", code="no_models")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise RelatumError("A key has no spaces or accents. Paste it again.", code="bad_key")
    has_moved = ModelServer.objects.filter(pk=server.pk).exclude(address=server.address).exists()
    if key or drop_key:
        server.key = encrypt(key)
    elif server.key and has_moved:
        raise RelatumError("Enter the key again, since the address has changed.", code="key_needed")


def _base_address(given: str) -> str:
    """What the routes follow. A bare host gets `/v1`."""
    cause = "Give an address such as http://localhost:11434/v1, with no password or query in it."
    try:
        parts = urlsplit(given.strip())
        is_plain = parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        is_plain = False
    if not is_plain or parts.scheme not in ("http", "https") or parts.query or parts.fragment:
        raise RelatumError(cause, code="bad_address")
    if not given.isascii() or len(given.split()) > 1:
        raise RelatumError(cause, code="bad_address")
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")
    return f"{parts.scheme}://{parts.netloc}{path or '/v1'}"
