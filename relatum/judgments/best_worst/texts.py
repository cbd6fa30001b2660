"""All that a rater reads in best-worst scaling alone, in whole sentences."""

from relatum.judgments.material import Material, Question, as_entry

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
    "best": "Most",
    "worst": "Least",
    "undo": "Undo",
    "practice_wrong_two": "Not quite. We would choose pair {best} first, and then pair {worst}.",
    "attention_two": "To show that you are reading, choose {best} first, and then {worst}.",
}
_BY_ADJECTIVE = {
    "related": {
        "title": "Which pair is the most related, and which the least?",
        "task": "You will see four pairs at a time. First choose the pair whose meanings are the "
        "most related. Then choose the pair whose meanings are the least related.",
        "choose_best": "Choose the most related pair.",
        "choose_worst": "Now choose the least related pair.",
    },
    "similar": {
        "title": "Which pair is the most similar, and which the least?",
        "task": "You will see four pairs at a time. First choose the pair whose meanings are the "
        "most similar. Then choose the pair whose meanings are the least similar.",
        "choose_best": "Choose the most similar pair.",
        "choose_worst": "Now choose the least similar pair.",
    },
}
_FEEDBACK = "In the closest pair, both mean the same. In the furthest, they have nothing in common."


def own_texts(question: Question) -> dict[str, str]:
    texts = _FOR_BOTH | _BY_ADJECTIVE[question.adjective]
    return {key: texts[key] for key in LABELS}


def material(question: Question) -> Material:
    """From the question's own pairs, which each run from the closest to the furthest."""
    texts = _BY_ADJECTIVE[question.adjective]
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
