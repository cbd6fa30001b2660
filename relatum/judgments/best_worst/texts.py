"""All that a rater reads in best-worst scaling alone, in whole sentences."""

from relatum.judgments.material import Material, Question, as_entry
from relatum.judgments.material import gettext_noop as _

LABELS = {
    "choose_best": "Before the first press",
    "choose_worst": "Before the second press",
    "best": "On the pair that was chosen first",
    "worst": "On the pair that was chosen second",
    "undo": "Taking the first press back",
    "practice_wrong_two": "Another answer in practice",
    "attention_two": "Attention check, with two presses",
}
"""What the editor of a campaign's texts calls each of them."""
PLACEHOLDERS = {"attention_two": ("{best}", "{worst}")}

_FOR_BOTH = {
    # Translators: a short mark on the pair that was chosen as the most related or similar.
    "best": _("Most"),
    "worst": _("Least"),
    "undo": _("Undo"),
    "practice_wrong_two": _("Not quite. We would choose pair {best} first, and then pair {worst}."),
    "attention_two": _("To show that you are reading, choose {best} first, and then {worst}."),
}
_BY_QUESTION = {
    "relatedness": {
        "title": _("Which pair is the most related, and which the least?"),
        "task": _(
            "You will see four pairs at a time. First choose the pair whose meanings are the "
            "most related. Then choose the pair whose meanings are the least related."
        ),
        "choose_best": _("Choose the most related pair."),
        "choose_worst": _("Now choose the least related pair."),
    },
    "similarity": {
        "title": _("Which pair is the most similar, and which the least?"),
        "task": _(
            "You will see four pairs at a time. First choose the pair whose meanings are the "
            "most similar. Then choose the pair whose meanings are the least similar."
        ),
        "choose_best": _("Choose the most similar pair."),
        "choose_worst": _("Now choose the least similar pair."),
    },
}
_FEEDBACK = _(
    "In the closest pair, both mean the same. In the furthest, they have nothing in common."
)


def own_texts(question: Question) -> dict[str, str]:
    texts = _FOR_BOTH | _BY_QUESTION[question.name]
    return {key: texts[key] for key in LABELS}


def material(question: Question) -> Material:
    """From the question's own pairs, which each run from the closest to the furthest."""
    texts = _BY_QUESTION[question.name]
    same, linked, far = (entry[:2] for entry in question.examples)
    also_same, also_linked, also_far = (entry[:2] for entry in question.practice)
    return Material(
        title=texts["title"],
        task=texts["task"],
        examples=[as_entry((*same, *linked, *also_linked, *far))],
        practice=[
            as_entry((*also_same, *also_linked, *linked, *also_far), feedback=_FEEDBACK),
            as_entry((*also_same, *linked, *also_linked, *far), feedback=_FEEDBACK),
        ],
    )
