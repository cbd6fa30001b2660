import json
from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from relatum.evaluation.verdict import as_gap
from relatum.judgments.material import in_pairs
from relatum.terms import labelled, meaning_of, term_key, with_meaning
from relatum.words import WordPair

register = template.Library()


@register.filter
def decimals(value: float | None, places: int = 2) -> str:
    """A number with a true minus sign, or a dash for one that is undefined."""
    if not isinstance(value, int | float):
        return "\N{EN DASH}"
    return f"{value:z,.{places}f}".replace("-", "\N{MINUS SIGN}")


@register.filter
def percent_of(part: float, whole: float) -> int:
    """Rounded down, so that 100 means all."""
    return int(100 * part / whole) if whole else 0


@register.filter
def entries(mapping: Mapping[str, object] | None) -> list[tuple[str, object]]:
    """For keys that users choose: in a template, `.items` would find a key of that name."""
    return list(mapping.items()) if mapping else []


@register.filter
def with_code(text: str) -> SafeString:
    """Show what stands between backticks as code."""
    parts = enumerate(text.split("`"))
    shown = (format_html("<code>{}</code>", part) if at % 2 else part for at, part in parts)
    return format_html_join("", "{}", ([part] for part in shown))


@register.filter
def meaning_as_json(word: str) -> str:
    return json.dumps(meaning_of(word))


register.filter("labelled", labelled)


@register.filter
def form_key(word: str) -> str:
    return term_key(word)


@register.filter
def sides(pair: Any) -> Sequence[str]:
    """The two words, with any meanings, of a stored pair, a pair's statistics or an example."""
    if isinstance(pair, Mapping):
        return [with_meaning(pair[f"word{n}"], pair.get(f"meaning{n}")) for n in "12"]
    return getattr(pair, "words", None) or (pair.word1, pair.word2)


@register.filter
def as_pairs(words: Sequence[str]) -> list[WordPair]:
    return [WordPair(*pair) for pair in in_pairs(words)]


@register.simple_tag
def bars(counts: Sequence[int], height: int = 20) -> str:
    """The SVG path of a histogram whose bars are 6 units apart."""
    tallest = max(*counts, 1)
    return "".join(
        f"M{6 * at} {height}h5v-{max(height * count / tallest, 0.5):.1f}h-5z"
        for at, count in enumerate(counts)
    )


@register.filter
def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


@register.filter
def loss(value: float | None) -> str:
    """A bound on a loss, rounded up as in the verdict's sentence."""
    return "\N{EN DASH}" if value is None else as_gap(value, up=True) if value else "0"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "not timed"
    return f"{max(1000 * seconds, 1):,.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


@register.filter
def clock(seconds: float | None) -> str:
    """Minutes and seconds, as 4:07."""
    return "\N{EN DASH}" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))
