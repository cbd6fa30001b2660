"""The texts, consent form and comprehension check that a campaign starts with."""

import re
from dataclasses import asdict
from itertools import product

from annotate.material.languages import ENGLISH, LANGUAGES, translate
from annotate.material.wording import COMMON, fill
from relatum.judgments.kinds import KINDS, Kind
from relatum.judgments.material import (
    QUESTIONS,
    SENTENCE_QUESTIONS,
    Entry,
    Material,
    Question,
    question_about,
    words_of,
)
from relatum.judgments.material import gettext_noop as _

VERSION = 3
"""A campaign keeps the version that it was made with. In 1, every scale ends at “the same”,
and the text on withdrawing differs. From 3, one without a consent form shows `RECORDING`."""

CONTACT_BLANK = _("[your name, institution and email address]")
YES, NO = _("Yes"), _("No")

_PURPOSE = {
    "words": _(
        "This study collects judgments about the meanings of words, for research. It is run by "
        "{contact}."
    ),
    "sentences": _(
        "This study collects judgments about the meanings of sentences, for research. It is run by "
        "{contact}."
    ),
}
RECORDING = _(
    "To tell people from programs, we check answers and their timing, and record two yes-or-no "
    "facts: whether your browser says that it is automated, and whether you really pressed, "
    "clicked or tapped while answering. Keyboards and assistive technology count. We record "
    "nothing that identifies your device."
)
"""Nothing about a rater's browser is recorded unless they were shown these very words."""
_TERMS = (
    _(
        "We store your answers, how long they took, and your participant ID. The ID is used only "
        "for payment. Your answers may be published under a random pseudonym."
    ),
    RECORDING,
    _(
        "Taking part is voluntary. You can stop at any time, and withdraw from this page, which "
        "deletes your answers."
    ),
)
_ADVICE = {
    # Translators: {meaning} stands for whole sentences, which say what counts as close.
    "words": _("{meaning} Go with your first impression."),
    "sentences": _("{meaning} Read each sentence to the end before you answer."),
}
_COMMON_FOR_SENTENCES = {"skip": _("I don't understand a sentence")}
_COMMON_IN_VERSION_1 = {
    "withdraw_help": _(
        "This deletes your ratings, answers and comment for good. A record that you took part is "
        "kept, for payment. Averages that were already computed remain."
    ),
}
_WRONG_OPTIONS = {
    "words": (_("How alike the words are spelled"), _("How much I like the words")),
    "sentences": (_("How many words the sentences share"), _("Whether the sentences are true")),
}
# The right option of the first question, and the second question.
_CHECKS = {
    ("relatedness", "words"): (
        _("How related the words' meanings are"),
        _("Do opposites count as related in this study?"),
    ),
    ("similarity", "words"): (
        _("How similar the words' meanings are"),
        _("Do opposites count as similar in this study?"),
    ),
    ("relatedness", "sentences"): (
        _("How related the sentences' meanings are"),
        _("Do sentences that contradict each other count as related in this study?"),
    ),
    ("similarity", "sentences"): (
        _("How similar the sentences' meanings are"),
        _("Do sentences that contradict each other count as similar in this study?"),
    ),
}
_ANY_SCALE = range(2)


def default_texts(
    asked: Question, kind: Kind, language: str = ENGLISH, *, version: int = VERSION
) -> dict[str, str]:
    material = kind.material(asked, _ANY_SCALE)
    texts = COMMON | kind.own_texts(asked)
    texts |= {
        "title": material.title,
        "label_low": _("not at all"),
        "label_high": asked.top_label,
    }
    if asked.items == "sentences":
        texts |= _COMMON_FOR_SENTENCES
    if version == 1:
        texts |= _COMMON_IN_VERSION_1 | {"label_high": _("the same")}
    texts = translate(texts, language)
    task, advice, meaning = translate(
        [material.task, _ADVICE[asked.items], asked.meaning], language
    )
    parts = {"top_label": texts["label_high"], "meaning": meaning}
    return texts | {"instructions": fill(f"{task}\n\n{advice}", parts)}


def default_material(asked: Question, kind: Kind, scale: range, language: str) -> Material:
    return Material(**translate(asdict(kind.material(asked, scale)), language))


def default_consent(items: str = "words", language: str = ENGLISH, contact: str = "") -> str:
    """Without a `contact`, it has a blank for the researcher to fill in."""
    text = "\n\n".join(translate([_PURPOSE[items], *_TERMS], language))
    return fill(text, {"contact": contact or translate(CONTACT_BLANK, language)})


def contact_in(consent: str, items: str, language: str) -> str | None:
    """What stands in the blank, or None if the `consent` differs from the template elsewhere."""
    added = "\n\n" + translate(RECORDING, language)  # Earlier templates lack it.
    template = default_consent(items, language, "\0").replace(added, "")
    before, after = map(re.escape, template.split("\0"))
    found = re.fullmatch(f"{before}(.+){after}", consent.replace(added, ""))
    return found and ("" if blank_in(found[1]) == found[1] else found[1])


def mentions_recording(consent: str) -> bool:
    """Whether it holds `RECORDING` in any language, however its lines are broken."""
    texts = (translate(RECORDING, language) for language in LANGUAGES)
    return any("".join(text.split()) in "".join(consent.split()) for text in texts)


def blank_in(consent: str) -> str | None:
    """The blank for the researcher's name, in any language, if it is still there."""
    blanks = (translate(CONTACT_BLANK, language) for language in LANGUAGES)
    return next((blank for blank in blanks if blank in consent), None)


def default_comprehension(
    question: str, items: str = "words", language: str = ENGLISH
) -> list[Entry]:
    (right, opposites), (first, last) = _CHECKS[question, items], _WRONG_OPTIONS[items]
    checks = [
        {"question": _("What should you judge?"), "options": [first, right, last], "answer": 1},
        {
            "question": opposites,
            "options": [YES, NO],
            "answer": 0 if question_about(items, question).opposites_count else 1,
        },
    ]
    return translate(checks, language)


def template_texts() -> dict[str, set[str]]:
    """For each language, its templates' sentences, paragraphs, and words with spaces between."""
    sentences, words = {*_TERMS}, []
    for asked, kind in product([*QUESTIONS.values(), *SENTENCE_QUESTIONS.values()], KINDS.values()):
        for check in default_comprehension(*asked.key):
            sentences |= {check["question"], *check["options"]}
        material = kind.material(asked, _ANY_SCALE)
        for entry in (*material.examples, *material.practice):
            sentences.add(entry.get("feedback", ""))
            words.append(words_of(entry))
    sentences -= {"", YES, NO}  # These are words of many languages.
    found = {
        language: {
            *translate([*sentences], language),
            *map(" ".join, translate(words, language)),
            *(default_consent(items, language).partition("\n")[0] for items in _PURPOSE),
        }
        for language in LANGUAGES
    }
    found[ENGLISH].add(YES)
    return found
