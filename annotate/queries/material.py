"""The part of the check before launch that reads a campaign's texts, examples and checks."""

from collections.abc import Iterable, Iterator
from itertools import chain, product

from annotate.material.languages import ENGLISH, LANGUAGES, locale_of, translate
from annotate.material.templates import NO, YES, blank_in, default_comprehension, template_texts
from annotate.models import Campaign
from annotate.problem import Problem
from relatum.errors import quoted
from relatum.judgments.material import QUESTIONS, Entry, words_of
from relatum.terms import meaning_of
from relatum.words import WordPair, are_sentences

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


def items_of(pairs: Iterable[WordPair]) -> str:
    """What a campaign on these pairs judges, unless the researcher says otherwise."""
    # A term with a meaning is no sentence, however long its name.
    is_long = are_sentences(["" if meaning_of(item) else item for pair in pairs for item in pair])
    return Campaign.Items.SENTENCES.value if is_long else Campaign.Items.WORDS.value


def material_problems(campaign: Campaign) -> list[Problem]:
    return [*_entries(campaign), *_fit_to_task(campaign), *_translation(campaign)]


def _entries(campaign: Campaign) -> Iterator[Problem]:
    listed = (*campaign.shown_examples, *campaign.practice, *campaign.gold)
    used = {word.casefold() for entry in listed for word in words_of(entry)}
    pairs = campaign.pairs.order_by()
    firsts = [x for x in pairs.values_list("word1", flat=True).distinct() if x.casefold() in used]
    studied = {_key(*pair) for pair in pairs.filter(word1__in=firsts).values_list("word1", "word2")}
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
    if blank := blank_in(campaign.consent):
        detail = f"The consent form still says {blank}."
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
        variants = product(Campaign.Items.values, {ENGLISH, campaign.language})
        checks = (
            entry for variant in variants for entry in default_comprehension(question, *variant)
        )
        if keys & set(map(_key_texts, checks)):
            detail = f"The comprehension check expects the answers for {question}."
            yield Problem("other_task", "steps", detail, blocks=is_draft)


def _key_texts(entry: Entry) -> tuple[str, str]:
    """The right option and, if that says nothing by itself, its question."""
    right = entry["options"][entry["answer"]]
    is_bare = any(right in translate([YES, NO], language) for language in LANGUAGES)
    return entry["question"] if is_bare else "", right


def _translation(campaign: Campaign) -> Iterator[Problem]:
    locale, defaults = locale_of(campaign.language), campaign.default_texts
    if not campaign.replace_skips:
        del defaults["instead"]
    if not campaign.needs_proof:
        del defaults["proving_title"], defaults["proving"], defaults["no_proof"]
    shown, in_english = defaults | campaign.texts, campaign.default_texts_in(ENGLISH)
    # A translation may be spelled like its original, which then says nothing.
    telling = [key for key in defaults if not locale or defaults[key] != in_english[key]]
    english = {key for key in telling if shown[key] == in_english[key]}
    steps, templates = _texts_of_steps(campaign), template_texts()
    own = templates.pop(locale or "", set())
    uses_template = any(shown[key] == defaults[key] for key in telling) or any(
        texts & own for texts in steps.values()
    )
    if locale and locale != ENGLISH and uses_template:
        detail = (
            f"The template's texts in {LANGUAGES[locale]} are model-translated. Have a native "
            "reader go through the preview, above all the consent form, examples and checks."
        )
        yield Problem("model_translated", "wording", detail, blocks=False)
    if english:
        detail = f"{len(english)} of the {len(defaults)} texts are still in English."
        yield Problem("untranslated", "wording", detail, blocks=False)
    left_in = [
        (name, language)
        for name, language in product(steps, templates)
        if steps[name] & (templates[language] - own)
    ]
    if campaign.attention_checks and campaign.judgment.attention_text in english:
        left_in.append(("attention", ENGLISH))
    # A rater who cannot read these gives no real consent, or fails a check through no fault.
    # But English is also the language of a campaign for which none was chosen.
    may_block = campaign.state == Campaign.State.DRAFT and locale != ENGLISH
    for name, language in left_in:
        what, section = _MATERIAL[name]
        detail = f"The template's {LANGUAGES[language]} is still in {what}."
        yield Problem("untranslated", section, detail, blocks=may_block and name != "examples")


def _texts_of_steps(campaign: Campaign) -> dict[str, set[str]]:
    """In the form of `template_texts`."""
    practice = [[" ".join(words_of(one)), one.get("feedback", "")] for one in campaign.practice]
    checks = [[entry["question"], *entry["options"]] for entry in campaign.comprehension]
    steps: dict[str, Iterable[str]] = {
        "consent": campaign.consent.splitlines(),
        "practice": chain(*practice),
        "comprehension": chain(*checks),
        "examples": [" ".join(words_of(entry)) for entry in campaign.shown_examples],
    }
    return {name: set(map(str.strip, texts)) for name, texts in steps.items()}


def _key(word1: str, word2: str) -> tuple[str, str]:
    return WordPair(word1.casefold(), word2.casefold()).key
