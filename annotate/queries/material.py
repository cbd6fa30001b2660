"""The part of the check before launch that reads a campaign's texts, examples and checks."""

from collections.abc import Iterator

from annotate.material.templates import CONTACT_BLANK, default_comprehension, has_template_text
from annotate.models import Campaign
from annotate.problem import Problem
from relatum.errors import quoted
from relatum.judgments.material import QUESTIONS, Entry, words_of
from relatum.words import WordPair

# What a message calls each piece, and the section of the settings that holds it.
_MATERIAL = {
    "consent": ("the consent form", "steps"),
    "examples": ("the list of examples", "steps"),
    "practice": ("the practice", "steps"),
    "comprehension": ("the comprehension check", "steps"),
    "gold": ("the list of gold pairs", "quality"),
    "instructions": ("the text of the instructions", "wording"),
    "attention": ("the attention check", "wording"),
}


def material_problems(campaign: Campaign) -> list[Problem]:
    return [*_entries(campaign), *_fit_to_task(campaign), *_translation(campaign)]


def _entries(campaign: Campaign) -> Iterator[Problem]:
    studied = {_key(*pair) for pair in campaign.pairs.values_list("word1", "word2")}
    low, high = campaign.scale_min, campaign.scale_max
    for what, section, entries, numbers in (
        ("example", "steps", campaign.shown_examples, ("rating",)),
        ("practice pair", "steps", campaign.practice, ("low", "high")),
        ("gold pair", "quality", campaign.gold, ("low", "high")),
    ):
        seen = set()
        for entry in entries:
            words = words_of(entry)
            name = f"The {what} {quoted(' / '.join(words))}"
            key = frozenset(map(_key, words[::2], words[1::2]))
            if len(words) != (needed := 2 * campaign.judgment.size):
                yield Problem("wrong_words", section, f"{name} needs {needed} words.")
            elif key in seen:
                yield Problem("listed_twice", section, f"{name} is listed twice.")
            elif campaign.judgment.has_scale:
                if any(entry.get(number) not in campaign.scale for number in numbers):
                    detail = f"{name} needs ratings from {low} to {high}."
                    yield Problem("off_the_scale", section, detail)
                if key <= studied:
                    detail = f"{name} is also one of the campaign's pairs."
                    yield Problem("in_the_study", section, detail, blocks=section == "quality")
            seen.add(key)
    if any(int(point) not in range(low, high + 1) for point in campaign.labels):
        yield Problem("label_off_the_scale", "design", f"A label lies outside {low} to {high}.")
    if CONTACT_BLANK in campaign.consent:
        detail = f"The consent form still says {CONTACT_BLANK}."
        yield Problem("consent_unfinished", "steps", detail)


def _fit_to_task(campaign: Campaign) -> Iterator[Problem]:
    """Material that was written for another task. Once launched, it can no longer be changed."""
    is_draft = campaign.state == Campaign.State.DRAFT
    for name, task in campaign.written_for.items():
        what, section = _MATERIAL[name]
        detail = f"You wrote {what} for {task}. Check it against the new task."
        yield Problem("other_task", section, detail, blocks=is_draft and name == "comprehension")
    if "comprehension" in campaign.written_for:
        return
    keys = {_key_texts(entry) for entry in campaign.comprehension}
    for question in QUESTIONS.keys() - {campaign.question}:
        if keys & set(map(_key_texts, default_comprehension(question))):
            detail = f"The comprehension check expects the answers for {question}."
            yield Problem("other_task", "steps", detail, blocks=is_draft)


def _key_texts(entry: Entry) -> tuple[str, str]:
    """The right option and, if that says nothing by itself, its question."""
    right = entry["options"][entry["answer"]]
    return entry["question"] if right in ("Yes", "No") else "", right


def _translation(campaign: Campaign) -> Iterator[Problem]:
    if campaign.language.lower().partition("-")[0] == "en":
        return
    defaults = campaign.default_texts
    if not campaign.replace_skips:
        del defaults["instead"]
    english = {key for key, text in defaults.items() if campaign.texts.get(key, text) == text}
    if english:
        detail = f"{len(english)} of the {len(defaults)} texts are still in English."
        yield Problem("untranslated", "wording", detail, blocks=False)
    checks = [[entry["question"], *entry["options"]] for entry in campaign.comprehension]
    practice = [[" ".join(words_of(one)), one.get("feedback", "")] for one in campaign.practice]
    examples = [" ".join(words_of(entry)) for entry in campaign.shown_examples]
    # A rater who cannot read these gives no real consent, or fails a check through no fault.
    is_english = {
        "consent": has_template_text(campaign.consent.splitlines()),
        "practice": any(map(has_template_text, practice)),
        "comprehension": any(map(has_template_text, checks)),
        "attention": campaign.attention_checks and campaign.judgment.attention_text in english,
        "examples": has_template_text(examples),
    }
    for name in filter(is_english.get, is_english):
        what, section = _MATERIAL[name]
        blocks = campaign.state == Campaign.State.DRAFT and name != "examples"
        detail = f"The template's English is still in {what}."
        yield Problem("untranslated", section, detail, blocks=blocks)


def _key(word1: str, word2: str) -> tuple[str, str]:
    return WordPair(word1.casefold(), word2.casefold()).key
