"""Checks of what Relatum says, by a message's code and the values in it, and never by its words."""

import re
from contextlib import contextmanager
from html.parser import HTMLParser

import pytest

from relatum import RelatumError

_NO_END_TAG = {"br", "img", "input", "link", "meta"}


class _Page(HTMLParser):
    """Collects the text of each element that has a `data-code`."""

    def __init__(self, html):
        super().__init__()
        self.found, self.open = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag not in _NO_END_TAG:
            self.open.append([dict(attributes).get("data-code"), ""])

    def handle_data(self, data):
        for element in self.open:
            element[1] += data if element[0] else ""

    def handle_endtag(self, tag):
        if tag not in _NO_END_TAG and (element := self.open.pop())[0]:
            self.found.append((element[0], " ".join(element[1].split())))


def messages(source):
    """The code and text of each message in a page, an API reply, an error, or a list of them."""
    if isinstance(source, list | tuple):
        return [found for one in source for found in messages(one)]
    if isinstance(source, SystemExit):
        return messages(source.__cause__)
    if hasattr(source, "status_code"):
        is_json = "json" in source["Content-Type"]
        return messages(source.json() if is_json else source.text)
    if isinstance(source, dict):
        is_invalid = source.get("code") == "invalid"
        code = source.get("reason" if is_invalid else "code") or source["error_code"]
        return [(code, next(source[key] for key in _TEXTS if key in source))]
    if hasattr(source, "code"):
        return [(source.code, str(getattr(source, "detail", getattr(source, "reason", source))))]
    return _Page(source).found


_TEXTS = ("detail", "message", "error", "reason")


def holds(text, *values):
    """Whether the values stand in the text in this order. A number must not be part of another."""
    parts = (
        rf"(?<![\d.,]){value:,}(?![.,]?\d)" if isinstance(value, int) else re.escape(value)
        for value in values
    )
    return re.search(".*".join(parts), text, re.S) is not None


def says(source, code, *values):
    """Whether `source` has a message with this code, which holds these values."""
    return any(found == code and holds(text, *values) for found, text in messages(source))


@contextmanager
def raising(code, *values):
    """Expect the error with this code and these values, also from a command that it ends."""
    with pytest.raises((RelatumError, SystemExit)) as caught:
        yield
    assert says(caught.value, code, *values), messages(caught.value)
