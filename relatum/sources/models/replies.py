"""Keeping what a model has answered, so that it is never asked the same thing twice."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol, TypeVar

Question = TypeVar("Question")
_FORMAT_VERSION = 1


class Replies(Protocol):
    def get(self, keys: Sequence[str]) -> Mapping[str, bytes]:
        """Those of these `keys` that have a reply, with it."""

    def keep(self, replies: Mapping[str, bytes]) -> None:
        """Store `replies`, by their keys."""


def reply_key(*question: Any) -> str:
    """A key for all that a reply depends on."""
    return hashlib.sha256(json.dumps([_FORMAT_VERSION, *question]).encode()).hexdigest()


def ask_once(
    replies: Replies,
    questions: Mapping[str, Question],
    ask: Callable[[list[Question]], Iterable[bytes]],
    *,
    at_once: int,
) -> dict[str, bytes]:
    """The reply to each of the `questions`, by its key.

    Those that `replies` lacks go to `ask`, `at_once` at a time, and are kept as they arrive.
    """
    found = dict(replies.get(list(questions)))
    missing = [key for key in questions if key not in found]
    for start in range(0, len(missing), at_once):
        keys = missing[start : start + at_once]
        new = dict(zip(keys, ask([questions[key] for key in keys]), strict=True))
        replies.keep(new)
        found |= new
    return found


class FileReplies:
    """In the SQLite file `path`, which processes can share and anybody can delete."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        query = "SELECT key, reply FROM replies WHERE key IN (SELECT value FROM json_each(?))"
        with closing(self._connect()) as db:
            return dict(db.execute(query, [json.dumps(keys)]))

    def keep(self, replies: Mapping[str, bytes]) -> None:
        with closing(self._connect()) as db, db:
            db.executemany("INSERT OR IGNORE INTO replies VALUES (?, ?)", replies.items())

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, timeout=60)
        db.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply BLOB)")
        return db
