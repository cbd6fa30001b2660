"""A bundle's BibTeX entry."""

import re
from urllib.parse import quote

import regex

from relatum.files.latex import as_latex, stand_ins
from relatum.publishing.bundle.dataset import Credits

_WORD = r"\p{Latin}[\p{Latin}\p{M}.'\u2019]*+"
_WORDS = rf"{_WORD}([ -]{_WORD})*"
_PERSONAL = regex.compile(rf"{_WORDS}(, ?{_WORDS})?")


def citation(credits: Credits, *, year: int, version: int, content_hash: str) -> str:
    """Each of the authors stays one author, whatever is in their name."""
    fields = {
        "title": f"{{{as_latex(credits.title)}}}",
        "author": " and ".join(filter(None, map(_author, credits.authors))),
        "year": year,
        "url": quote(credits.url, safe=":/?#@!$&'()*+,;=%~"),
        "note": f"Version {version}, content hash {content_hash}",
    }
    key = "".join(re.findall(r"[a-z0-9]", credits.title.lower()))[:20] or "benchmark"
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    preamble = "".join(f"@preamble{{{{{one}}}}}\n" for one in stand_ins(lines))
    return f"@misc{{{key}{year}v{version},\n{lines}}}\n{preamble}"


def _author(name: str) -> str:
    """BibTeX takes `Given Family` and `Family, Given` apart. Any other name is kept whole."""
    latex = as_latex(name)
    is_personal = (
        _PERSONAL.fullmatch(" ".join(name.split()))
        and latex.isascii()  # Or an initial would be one byte of a letter.
        # In any case, `and` divides authors, and `others` becomes “et al.”.
        and not re.search(r"(?i)(^|[ ,])and($|[ ,])|^others$", latex)
    )
    return latex if is_personal or not latex else f"{{{latex}}}"
