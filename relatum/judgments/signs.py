"""The signs of automation in plain words. Each is a reason to look, and decides nothing."""

from dataclasses import dataclass

ALIKE, BROWSER, TIMING, MODEL = "same-answers", "browser", "regular-timing", "model-like"


@dataclass(frozen=True)
class Sign:
    title: str
    explanation: str
    """What it means, and how an honest rater can come by it."""
    counted_as: str
    """Completes “3 for …” in the methods text."""


SIGNS = {
    ALIKE: Sign(
        "Answers too alike",
        "People who work alone rarely give exactly the same answers, except on obvious pairs, "
        "which count for little here. It cannot tell who copied whom: the original is flagged too.",
        "answers too alike to be independent",
    ),
    BROWSER: Sign(
        "An automated browser",
        "The browser said that a program controls it, or the answers came with no real key press, "
        "click or touch. Keyboards, switches and screen readers count as real. Some browser "
        "extensions that click for their user may not, so ask before you decide.",
        "an automated browser or no real input",
    ),
    TIMING: Sign(
        "Machine-regular timing",
        "People take longer over some pairs than over others. A program on a timer does not.",
        "machine-regular timing",
    ),
    MODEL: Sign(
        "Close to a model judge",
        "The answers follow one of the project's model judges clearly more closely than people "
        "follow each other, as they would if that model had been asked.",
        "answers closer to a model judge than people were to each other",
    ),
}
"""By the code of their flag."""
