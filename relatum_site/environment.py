"""What the settings take from the environment and from the data folder."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from platformdirs import user_data_path

from relatum.errors import RelatumError


def data_folder() -> Path:
    chosen = os.environ.get("RELATUM_DATA_DIR")
    folder = (Path(chosen).expanduser() if chosen else user_data_path("relatum")).resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise RelatumError(
            f"The data folder {folder} cannot be made ({error.strerror}). Set RELATUM_DATA_DIR.",
            code="cannot_write",
        ) from error
    return folder


def subfolder(folder: Path, name: str) -> Path:
    (folder / name).mkdir(exist_ok=True)
    return folder / name


def secret_key(folder: Path) -> str:
    """`RELATUM_SECRET_KEY`, or a key made on first use that only this user can read."""
    if given := os.environ.get("RELATUM_SECRET_KEY"):
        if len(given) < 32:
            raise RelatumError(
                "RELATUM_SECRET_KEY is too short. Try `openssl rand -hex 32`.",
                code="short_secret_key",
            )
        return given
    path = folder / "secret-key"
    if not path.exists():
        # Renaming would let two first starts end up with different keys; linking lets one win.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def public_url() -> str | None:
    url = os.environ.get("RELATUM_URL", "")
    parts = urlsplit(url)
    if parts.path == "/":  # Caddy reads the same variable, and would forward only the front page.
        raise RelatumError(
            f"RELATUM_URL is {url}. Leave out the slash at its end.", code="slash_in_url"
        )
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise RelatumError(
            f"RELATUM_URL is {url}, not an address like https://study.example.org.", code="bad_url"
        )
    return url or None


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        found: dict[str, Any] = {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(folder / "relatum.sqlite3"),
        }
    elif url.startswith(("postgres://", "postgresql://", "sqlite://")):
        found = environ.Env.db_url_config(url)
    else:
        raise RelatumError(
            "DATABASE_URL must look like postgresql://user:password@host/database.",
            code="bad_database_url",
        )
    if found["ENGINE"].endswith("sqlite3"):
        found["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA secure_delete=ON",  # What a rater withdraws must not linger in free pages.
        }
    else:
        # A server that vanishes without a word must not hold a request for many minutes.
        patience = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5}
        options = patience | {"tcp_user_timeout": 30_000, "application_name": "relatum"}
        found["OPTIONS"] = options | found.get("OPTIONS", {})
    return found | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def broker(folder: Path) -> tuple[str, str | None, dict[str, Any]]:
    """The broker's URL, its transport if that is ours, and the transport's options."""
    url = os.environ.get("CELERY_BROKER_URL") or "filesystem://"
    if url.startswith(("redis://", "rediss://", "redis+socket://")):
        return url, None, {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 1}
    if url != "filesystem://":
        raise RelatumError(
            "CELERY_BROKER_URL must look like redis://host:6379/0.", code="bad_broker_url"
        )
    queue = folder / "queue"
    queue.mkdir(exist_ok=True)
    folders = dict.fromkeys(("data_folder_in", "data_folder_out"), str(queue))
    options = {**folders, "control_folder": str(queue / "control"), "polling_interval": 0.2}
    return "filesystem://localhost", "relatum_site.broker:Transport", options


def storage() -> dict[str, Any]:
    url = os.environ.get("RELATUM_STORAGE_URL")
    if not url:
        return {"BACKEND": "projects.storage.folder.FolderStorage"}
    parts = urlsplit(url)
    if parts.scheme != "s3" or not re.fullmatch(r"[\w.-]+", parts.netloc):
        raise RelatumError(
            "RELATUM_STORAGE_URL must look like s3://bucket or s3://bucket/folder.",
            code="bad_storage_url",
        )
    if find_spec("storages") is None or find_spec("boto3") is None:
        raise RelatumError(
            "S3 needs the extra `s3`. In the checkout: pip install '.[s3]'", code="missing_extra"
        )
    if not os.environ.get("RELATUM_SECRET_KEY"):
        raise RelatumError(
            "With RELATUM_STORAGE_URL, give all machines one RELATUM_SECRET_KEY.",
            code="no_secret_key",
        )
    options = {"bucket_name": parts.netloc, "location": parts.path.strip("/")}
    return {"BACKEND": "projects.storage.bucket.BucketStorage", "OPTIONS": options}


def mail(public_url: str | None) -> dict[str, Any]:
    """Django's settings for sending mail, or none if the site sends none."""
    url = os.environ.get("RELATUM_EMAIL_URL")
    if not url:
        return {}
    if not re.fullmatch(r"smtp(\+tls|\+ssl)?://([^/]*@)?[\w.-]+:\d{1,5}/?", url):
        raise RelatumError(
            "RELATUM_EMAIL_URL must look like smtp+tls://user:password@host:587.",
            code="bad_email_url",
        )
    if not public_url:
        raise RelatumError(
            "RELATUM_EMAIL_URL needs RELATUM_URL, for the links in the mail.", code="no_site_url"
        )
    sender = os.environ.get("RELATUM_EMAIL_FROM") or f"relatum@{urlsplit(public_url).hostname}"
    return environ.Env.email_url_config(url) | {"DEFAULT_FROM_EMAIL": sender, "EMAIL_TIMEOUT": 10}


def log_style() -> str:
    style = os.environ.get("RELATUM_LOG") or "text"
    if style not in ("text", "json"):
        raise RelatumError(f"RELATUM_LOG is {style}. Give text or json.", code="bad_log_style")
    return style
