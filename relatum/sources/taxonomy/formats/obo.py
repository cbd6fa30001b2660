"""The OBO flat file format, versions 1.2 and 1.4."""

import re
from collections.abc import Iterator

from relatum.errors import InputError
from relatum.files.input_file import InputFile
from relatum.files.text import text_lines
from relatum.sources.taxonomy.outline import Outline
from relatum.sources.taxonomy.taxonomy import Taxonomy

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_BEFORE_COMMENT = re.compile(r"(?:[^!\\]|\\.)*+")
_MODIFIERS = re.compile(r"(?<!\\)\{\s*[^\s={}]+\s*=")
_CONDITION = re.compile(r"^[^!{]*\{(?:[^}]*[,\s])?gci_(relation|filler)\s*=")
_SYNONYMS = ("synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym")
_ESCAPES = {"n": " ", "t": " ", "W": " "}


def read_obo(file: InputFile) -> Taxonomy:
    """Terms with their `is_a` parents and synonyms, less obsolete terms and conditional links."""
    outline, obsolete, conditional = Outline(file.name, "OBO"), [], 0
    for line, tags in _terms(file):
        id = next((_plain(value) for tag, value in tags if tag == "id"), "")
        if not id:
            raise InputError(file.name, "the term has no id.", line=line, code="no_id")
        concept = outline.concept(id)
        for tag, value in tags:
            if tag == "name":
                concept.name = _plain(value)
            elif tag == "is_a" and _CONDITION.search(value):
                conditional += 1
            elif tag == "is_a" and (parent := _plain(value)):
                outline.link(id, parent.split()[0])
            elif tag == "alt_id":
                concept.near_synonyms.append(_plain(value))
            elif tag == "is_obsolete" and _plain(value).lower() == "true":
                obsolete.append(id)
            elif tag == "def" and (text := _QUOTED.match(value)):
                concept.gloss = _unescape(text[1])
            elif tag in _SYNONYMS and (text := _QUOTED.match(value)):
                exact = tag == "exact_synonym" or text[2] == "EXACT"
                (concept.synonyms if exact else concept.near_synonyms).append(_unescape(text[1]))
    if conditional:
        outline.note(f"links that hold only under a condition were left out ({conditional:,}).")
    outline.drop(obsolete, what="obsolete")
    return outline.build(guess_number=True)


def _terms(file: InputFile) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """The line and the tags of each [Term] stanza."""
    start, tags = None, list[tuple[str, str]]()
    for number, line in text_lines(file):
        line = line.strip()
        if line.startswith("["):
            if start:
                yield start, tags
            start, tags = number if line.startswith("[Term]") else None, []
        elif start:
            tag, _, value = line.partition(":")
            tags.append((tag.strip(), value.strip()))
    if start:
        yield start, tags


def _plain(value: str) -> str:
    """An unquoted value, without its comment and its trailing {key=value} modifiers."""
    value = _MODIFIERS.split(value, maxsplit=1)[0]
    return _unescape(_BEFORE_COMMENT.findall(value)[0]).strip()


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
