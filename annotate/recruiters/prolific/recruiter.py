import re
import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.db.models import Q

from annotate.problem import Problem
from annotate.recruiters.base import USUAL_MINIMUM, Service

if TYPE_CHECKING:
    from annotate.models import Campaign
    from annotate.queries.plan import Plan

_LONG_STUDY_MINUTES = 5


class Prolific(Service):
    key, name = "prolific", "Prolific"
    advice = "By hand, paste this as the study's URL, and add each code below to the study."
    parameter = "PROLIFIC_PID"
    entry = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    exit_url = "https://app.prolific.com/submissions/complete?cc={code}"
    takes_own_codes = False
    minimum_hourly = USUAL_MINIMUM
    review_days = 21
    adjusts_rewards = True
    route = "prolific"

    def parse_id(self, given: str) -> str | None:
        found = re.fullmatch(r"([0-9a-f]{24})(?:@email\.prolific\.(?:com|co|ac))?", given.lower())
        return found[1] if found else None

    def stored_forms(self, id: str) -> Q:
        return Q(participant__iexact=id) | Q(participant__istartswith=f"{id}@")

    def simulated_id(self) -> str:
        return secrets.token_hex(12)

    def fixed_settings(self, campaign: "Campaign") -> tuple[str, ...]:
        study = getattr(campaign, "prolific_study", None)
        is_fixed = study is not None and study.is_fixed
        return ("reward", "currency", "exits", "recruiter", "id_parameter", "simulated") * is_fixed

    def failures_to_refuse_pay(self, minutes: float) -> int:
        return 2 if minutes >= _LONG_STUDY_MINUTES else 1

    def problems(self, campaign: "Campaign", plan: "Plan") -> Iterator[Problem]:
        is_strict = campaign.failure_threshold < self.failures_to_refuse_pay(plan.minutes)
        if campaign.attention_checks and is_strict:
            detail = "In a study of five minutes or more, Prolific asks for two missed checks."
            yield Problem("too_strict", "quality", detail, blocks=False)
