"""The ways in which raters reach a campaign. No other code asks which one it has."""

from annotate.recruiters.base import Recruiter
from annotate.recruiters.links import Invitations, OpenLink
from annotate.recruiters.prolific.recruiter import Prolific
from annotate.recruiters.services import AnotherService, Connect, Sona

RECRUITERS: dict[str, Recruiter] = {}


def register(*recruiters: Recruiter) -> None:
    RECRUITERS.update({recruiter.key: recruiter for recruiter in recruiters})


def choices() -> dict[str, str]:
    return {key: recruiter.name for key, recruiter in RECRUITERS.items()}


register(OpenLink(), Invitations(), Prolific(), Connect(), Sona(), AnotherService())
