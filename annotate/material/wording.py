"""Every text that a rater can meet. A campaign may replace any of them."""

import re
from collections.abc import Mapping

from relatum.judgments.material import gettext_noop as _

# For each group, each text's key, what the editor calls it, and its default in English.
GROUPS: dict[str, dict[str, tuple[str, str]]] = {
    "The task": {
        "title": ("The question", ""),
        "instructions": ("Instructions", ""),
        "label_low": ("The scale's low end", ""),
        "label_high": ("The scale's high end", ""),
        "examples": ("Heading of the examples", _("Examples")),
        "size": ("The amount of work", _("Up to {count} to answer. Each is saved as you go.")),
        "start": ("Start button", _("Start")),
        "continue": ("Continue button", _("Continue")),
    },
    "Arriving": {
        "consent_title": ("Heading of the consent form", _("Before you start")),
        "agree": ("Agreeing", _("I agree to take part")),
        "decline": ("Declining", _("I do not agree")),
        "id_title": ("Asking for a missing id", _("Please enter your participant ID")),
        "id_wrong": ("An id that cannot be right", _("That is not a valid ID. Please check it.")),
        "proving_title": ("While a proof of work is unfinished", _("One moment, please …")),
        "proving": (
            "Under that heading",
            _("Your browser is doing a short calculation that protects this study from misuse."),
        ),
    },
    "Practice and comprehension": {
        "practice": ("Progress in practice", _("Practice {number} of {count}")),
        "practice_right": ("A fitting answer", _("Yes, that fits.")),
        "practice_wrong": ("Another answer", _("Not quite. We would choose {answer}.")),
        "check_title": ("Heading of the check", _("A quick check")),
        "check_help": ("Above the questions", _("You have two tries.")),
        "check_wrong": (
            "After a wrong first try",
            _("That was not quite right. Please read the instructions, and try once more."),
        ),
    },
    "Rating": {
        "place": ("Progress", _("{number} of {count}")),
        "progress": ("The progress bar, for screen readers", _("Progress")),
        "answer": ("The buttons, for screen readers", _("Your answer")),
        "and": ("Between two words", _("and")),
        "help": ("Link to the instructions", _("Instructions")),
        "back": ("Back button", _("Back")),
        "forward": ("Forward button", _("Forward")),
        "skip": ("Skip button", _("I don't know this word")),
        "instead": (
            "Beside a pair that makes up for a skip",
            _("in place of one that you skipped"),
        ),
        "keys": ("Hint about keys", _("You can answer with the keyboard: {keys}.")),
        "attention": ("Attention check", _("To show that you are reading, choose {answer} here.")),
        "offline": (
            "No connection",
            _("No connection. Your answers are kept here, and sent when it returns."),
        ),
    },
    "Finishing": {
        "last_title": ("After the last pair", _("That was the last one")),
        "last": ("Before finishing", _("After you finish, your answers cannot change.")),
        "optional": ("Above the background questions", _("These questions are optional.")),
        "no_answer": ("Leaving a question out", _("Prefer not to say")),
        "comment": ("Asking for a comment", _("Anything that you would like to tell us?")),
        "finish": ("Finish button", _("Finish")),
        "saving_title": ("While saving", _("Saving your answers …")),
        "saving": ("Under it", _("Please keep this page open until everything has arrived.")),
    },
    "Leaving": {
        "exit_title": ("Heading of the last page", _("Thank you")),
        "completed": ("Completed", _("All your answers are saved.")),
        "no_consent": ("No consent", _("You chose not to take part, and nothing was stored.")),
        "failed_comprehension": (
            "Failed comprehension",
            _(
                "Your answers did not match the instructions, so the study ends here. "
                "If you came from a recruiting site, please return the study there."
            ),
        ),
        "failed_attention": (
            "Failed attention",
            _(
                "Your answers are saved. Too many attention checks were missed, so the researcher "
                "will review them."
            ),
        ),
        "withdrawn": ("Withdrawn", _("You have withdrawn, and your answers are deleted.")),
        "code": ("Above the code", _("Your code is")),
        "copy": ("Copy button", _("Copy the code")),
        "copied": ("After copying", _("Copied")),
        "return": ("Link back to the recruiter", _("Return to the recruiting site")),
        "withdraw": ("Link to withdraw", _("Withdraw from the study")),
        "withdraw_help": (
            "Before withdrawing",
            _(
                "This deletes your ratings, answers and comment for good. A record that you took "
                "part is kept, for payment. Copies that were already downloaded remain."
            ),
        ),
        "withdraw_confirm": ("Confirming it", _("Delete my answers")),
        "hand_over": ("Link for a second person", _("Someone else wants to take part")),
        "hand_over_help": (
            "Before a second person starts",
            _(
                "The first person's answers are kept, but this browser will forget their place and "
                "their code. To withdraw later, they must give that code to the researcher."
            ),
        ),
        "hand_over_confirm": ("Confirming the change of person", _("Start as a new person")),
    },
    "Turned away": {
        "refused_title": ("Heading", _("Nothing to rate right now")),
        "draft": ("Not launched", _("This study has not started yet.")),
        "paused": ("Paused", _("This study is paused. Please come back later.")),
        "closed": ("Closed", _("This study has closed. Thank you for your interest.")),
        "full": (
            "Full",
            _("This study has all the ratings it needs. Thank you for your interest."),
        ),
        "held": (
            "Held",
            _(
                "Other raters hold the last pairs. Some may come free, so try again in a few "
                "minutes."
            ),
        ),
        "not_invited": (
            "No invitation",
            _("This study needs the whole link from your invitation."),
        ),
        "lost": (
            "Lost by a restore",
            _("We are sorry: a fault has lost your place. Please start again."),
        ),
        "no_proof": (
            "A browser that cannot do the proof of work",
            _(
                "This browser could not do the calculation that protects this study from misuse. "
                "Please try again, or open the link in another browser."
            ),
        ),
        "problem": ("Any other fault", _("Something went wrong. Please try again.")),
        "again": ("Button to try again", _("Try again")),
        "no_script": ("Without JavaScript", _("Please switch on JavaScript and reload the page.")),
        "simulated": (
            "In a simulation",
            _("A demonstration: answers here are marked as simulated."),
        ),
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
