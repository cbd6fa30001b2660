"""The translation files are complete, and compiled. None of this needs gettext's programs."""

import ast
import gettext
import re
from functools import cache

import pytest

from annotate.material.languages import ENGLISH, FOLDER, LANGUAGES
from tests.data import ROOT

TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]
UPDATE = "See “Translations” in docs/development.md."


@cache
def marked():
    sources = [*(ROOT / "annotate").rglob("*.py"), *(ROOT / "relatum/judgments").rglob("*.py")]
    return {
        node.args[0].value
        for source in sources
        for node in ast.walk(ast.parse(source.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "gettext_noop")
    }


def written(language):
    text = (FOLDER / language / "LC_MESSAGES/django.po").read_text("utf-8")
    assert not re.search("^#,.*fuzzy", text, re.M), UPDATE
    found = re.findall(r'^msgid ((?:".*"\n)+)msgstr ((?:".*"\n)+)', text, re.M)
    entries = {ast.literal_eval(f"({key})"): ast.literal_eval(f"({one})") for key, one in found}
    return {key: one for key, one in entries.items() if key}


def test_every_language_has_a_folder_and_every_folder_a_language():
    assert {folder.name for folder in FOLDER.iterdir()} == set(TRANSLATED)


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_marked_text_is_translated_with_its_placeholders(language):
    entries = written(language)
    assert entries.keys() == marked(), UPDATE
    for english, text in entries.items():
        assert text, english
        assert sorted(re.findall("{.*?}", text)) == sorted(re.findall("{.*?}", english))
        assert text != english or (language, text) in {("es", "No"), ("fr", "glacier")}


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_compiled_file_says_what_the_po_file_says(language):
    compiled = gettext.translation("django", FOLDER, [language])._catalog
    assert {key: text for key, text in compiled.items() if key} == written(language), UPDATE
