"""The languages that rater texts come in. Their translation files are in `annotate/locale`.

A campaign's language is its own, so Django's active language is never used: pages stay English.
"""

import gettext
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "locale"
ENGLISH = "en"
LANGUAGES = {
    ENGLISH: "English",
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "pt": "Portuguese",
    "zh_Hans": "simplified Chinese",
    "ar": "Arabic",
}
"""By the name of their folder."""
_TRADITIONAL_CHINESE = {"hant", "tw", "hk", "mo"}


def locale_of(tag: str) -> str | None:
    """Which of `LANGUAGES` serves a tag such as `pt-BR`, if one does."""
    first, *rest = tag.lower().replace("_", "-").split("-")
    if first == "zh":
        return "zh_Hans" if "hans" in rest or _TRADITIONAL_CHINESE.isdisjoint(rest) else None
    return first if first in LANGUAGES else None


def translate(value: Any, tag: str) -> Any:
    """A text, or each text in a list or mapping. Without a translation, it stays English."""
    if isinstance(value, dict):
        return {key: translate(one, tag) for key, one in value.items()}
    if isinstance(value, list):
        return [translate(one, tag) for one in value]
    if value and isinstance(value, str):
        return _catalogue(locale_of(tag) or ENGLISH).gettext(value)
    return value


@cache
def _catalogue(locale: str) -> gettext.NullTranslations:
    return gettext.translation("django", FOLDER, [locale], fallback=locale == ENGLISH)
