"""Every text that a rater can meet. A campaign may replace any of them."""

import re
from collections.abc import Mapping

# For each group, each text's key, what the editor calls it, and its default.
GROUPS: dict[str, dict[str, tuple[str, str]]] = {
    "The task": {
        "title": ("The question", ""),
        "instructions": ("Instructions", ""),
        "label_low": ("The scale's low end", ""),
        "label_high": ("The scale's high end", ""),
        "examples": ("Heading of the examples", "Examples"),
        "size": ("The amount of work", "Up to {count} to answer. Each is saved as you go."),
        "start": ("Start button", "Start"),
        "continue": ("Continue button", "Continue"),
    },
    "Arriving": {
        "consent_title": ("Heading of the consent form", "Before you start"),
        "agree": ("Agreeing", "I agree to take part"),
        "decline": ("Declining", "I do not agree"),
        "id_title": ("Asking for a missing id", "Please enter your participant ID"),
        "id_wrong": ("An id that cannot be right", "That is not a valid ID. Please check it."),
    },
    "Practice and comprehension": {
        "practice": ("Progress in practice", "Practice {number} of {count}"),
        "practice_right": ("A fitting answer", "Yes, that fits."),
        "practice_wrong": ("Another answer", "Not quite. We would choose {answer}."),
        "check_title": ("Heading of the check", "A quick check"),
        "check_help": ("Above the questions", "You have two tries."),
        "check_wrong": (
            "After a wrong first try",
            "That was not quite right. Please read the instructions, and try once more.",
        ),
    },
    "Rating": {
        "place": ("Progress", "{number} of {count}"),
        "progress": ("The progress bar, for screen readers", "Progress"),
        "answer": ("The buttons, for screen readers", "Your answer"),
        "and": ("Between two words", "and"),
        "help": ("Link to the instructions", "Instructions"),
        "back": ("Back button", "Back"),
        "forward": ("Forward button", "Forward"),
        "skip": ("Skip button", "I don't know this word"),
        "instead": ("Beside a pair that makes up for a skip", "in place of one that you skipped"),
        "keys": ("Hint about keys", "You can answer with the keyboard: {keys}."),
        "attention": ("Attention check", "To show that you are reading, choose {answer} here."),
        "offline": (
            "No connection",
            "No connection. Your answers are kept here, and sent when it returns.",
        ),
    },
    "Finishing": {
        "last_title": ("After the last pair", "That was the last one"),
        "last": ("Before finishing", "After you finish, your answers cannot change."),
        "optional": ("Above the background questions", "These questions are optional."),
        "no_answer": ("Leaving a question out", "Prefer not to say"),
        "comment": ("Asking for a comment", "Anything that you would like to tell us?"),
        "finish": ("Finish button", "Finish"),
        "saving_title": ("While saving", "Saving your answers …"),
        "saving": ("Under it", "Please keep this page open until everything has arrived."),
    },
    "Leaving": {
        "exit_title": ("Heading of the last page", "Thank you"),
        "completed": ("Completed", "All your answers are saved."),
        "no_consent": ("No consent", "You chose not to take part, and nothing was stored."),
        "failed_comprehension": (
            "Failed comprehension",
            "Your answers did not match the instructions, so the study ends here. "
            "If you came from a recruiting site, please return the study there.",
        ),
        "failed_attention": (
            "Failed attention",
            "Your answers are saved. Too many attention checks were missed, so the researcher "
            "will review them.",
        ),
        "withdrawn": ("Withdrawn", "You have withdrawn, and your answers are deleted."),
        "code": ("Above the code", "Your code is"),
        "copy": ("Copy button", "Copy the code"),
        "copied": ("After copying", "Copied"),
        "return": ("Link back to the recruiter", "Return to the recruiting site"),
        "withdraw": ("Link to withdraw", "Withdraw from the study"),
        "withdraw_help": (
            "Before withdrawing",
            "This deletes your ratings, answers and comment for good. A record that you took part "
            "is kept, for payment. Copies that were already downloaded remain.",
        ),
        "withdraw_confirm": ("Confirming it", "Delete my answers"),
        "hand_over": ("Link for a second person", "Someone else wants to take part"),
        "hand_over_help": (
            "Before a second person starts",
            "The first person's answers are kept, but this browser will forget their place and "
            "their code. To withdraw later, they must give that code to the researcher.",
        ),
        "hand_over_confirm": ("Confirming the change of person", "Start as a new person"),
    },
    "Turned away": {
        "refused_title": ("Heading", "Nothing to rate right now"),
        "draft": ("Not launched", "This study has not started yet."),
        "paused": ("Paused", "This study is paused. Please come back later."),
        "closed": ("Closed", "This study has closed. Thank you for your interest."),
        "full": ("Full", "This study has all the ratings it needs. Thank you for your interest."),
        "held": (
            "Held",
            "Other raters hold the last pairs. Some may come free, so try again in a few minutes.",
        ),
        "not_invited": ("No invitation", "This study needs the whole link from your invitation."),
        "lost": (
            "Lost by a restore",
            "We are sorry: a fault has lost your place. Please start again.",
        ),
        "problem": ("Any other fault", "Something went wrong. Please try again."),
        "again": ("Button to try again", "Try again"),
        "no_script": ("Without JavaScript", "Please switch on JavaScript and reload the page."),
        "simulated": ("In a simulation", "A demonstration: answers here are marked as simulated."),
    },
}
COMMON = {key: default for group in GROUPS.values() for key, (_, default) in group.items()}
# Without these, the text would no longer tell the rater what they need.
NEEDED_PLACEHOLDERS = {"attention": "{answer}"}

_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "syr", "ug", "ur", "yi"}
_RIGHT_TO_LEFT_SCRIPTS = {"arab", "hebr", "thaa", "syrc", "nkoo", "adlm"}


def fill(text: str, values: Mapping[str, object]) -> str:
    """Replace each `{name}` that has a value, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)


def direction(language: str) -> str:
    """`rtl` or `ltr`, for a language tag such as `he` or `az-Arab`."""
    first, *rest = language.lower().split("-")
    script = next((part for part in rest if len(part) == 4 and part.isalpha()), None)
    return (
        "rtl"
        if (script in _RIGHT_TO_LEFT_SCRIPTS if script else first in _RIGHT_TO_LEFT)
        else "ltr"
    )
