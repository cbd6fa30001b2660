from dataclasses import asdict
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django import forms

from annotate.models import Design
from annotate.models.words import MAX_PAIRS
from projects.forms import PurposeField
from relatum.design.methods import LEVEL_AT, MethodAdvice, advise_method
from relatum.design.planning import Assumptions, StudyPlan, best_design, fair_reward, plan_study
from relatum.judgments.best_worst.kind import BEST_WORST

TERMS = {"pairs_per_rater": 50, "fee_percent": 0, **asdict(Assumptions())}
DEFAULTS = {"pairs": 100, "ratings_per_pair": 26, **TERMS}
AMOUNTS = ("ratings", "budget", "difference")


def _count(label: str, *, most: int = 1_000_000, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=most, required=required)


def _share(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=1)


def _money(label: str) -> forms.DecimalField:
    return forms.DecimalField(
        label=label,
        min_value=0,
        max_digits=9,
        decimal_places=2,
        required=False,
    )


class TermsForm(forms.Form):
    """What any plan rests on. What is not given takes its default."""

    defaults: dict[str, Any] = TERMS

    pairs_per_rater = _count("Pairs per rater")
    reward = _money("Reward per rater")
    fee_percent = forms.DecimalField(
        label="Fees, in %", min_value=0, max_digits=5, decimal_places=2
    )
    agreement = _share("Agreement of raters", "ICC(1,1). WS-353's two sets have 0.47 and 0.67.")
    correlation = _share("How good the measures are", "Their mean Spearman with noiseless scores.")
    likeness = _share("How alike they are", "Their Spearman with each other.")

    def __init__(self, given: dict[str, Any]) -> None:
        super().__init__(self.defaults | {name: one for name, one in given.items() if one != ""})

    @property
    def terms(self) -> dict[str, Any]:
        """The arguments that `plan_study` and `best_design` share."""
        given = self.cleaned_data
        assumed = Assumptions(**{name: given[name] for name in asdict(Assumptions())})
        pay = {name: given[name] for name in ("pairs_per_rater", "reward", "fee_percent")}
        return pay | {"assumptions": assumed}


class OwnDesignForm(TermsForm):
    defaults = DEFAULTS

    pairs = _count("Pairs")
    ratings_per_pair = _count("Ratings per pair")

    def plan(self) -> StudyPlan:
        size = {name: self.cleaned_data[name] for name in ("pairs", "ratings_per_pair")}
        return plan_study(**size, **self.terms)


class BestDesignForm(TermsForm):
    purpose = PurposeField()
    ratings = _count("Ratings in all", most=100_000_000, required=False)
    budget = _money("Budget, with fees")
    difference = forms.FloatField(
        label="Difference in Spearman",
        min_value=0.001,
        max_value=0.99,
        required=False,
    )

    def plan(self) -> StudyPlan:
        asked = {name: self.cleaned_data[name] for name in ("purpose", *AMOUNTS)}
        return best_design(**asked, most_pairs=MAX_PAIRS, **self.terms)


class PlannerForm(BestDesignForm):
    """The page's form. It holds every way to plan, and `given` says which one counts."""

    given = forms.ChoiceField(
        label="Plan from",
        choices={
            "ratings": "A number of ratings",
            "budget": "An amount of money",
            "difference": "A difference to find",
            "own": "My own numbers",
        },
    )
    pairs = _count("Pairs")
    ratings_per_pair = _count("Ratings per pair")
    scale_use = forms.ChoiceField(
        label="Raters use the scale",
        choices={key: key.capitalize() for key in LEVEL_AT},
        help_text="“Differently” is about as in WS-353.",
    )
    best_worst_seconds = forms.FloatField(
        label="Seconds for a best-worst answer",
        help_text="Where a rating takes 4.",
        min_value=1,
        max_value=600,
    )

    def __init__(self, asked: dict[str, Any], saved: Design) -> None:
        plan = saved.plan
        is_own = "pairs" in asked or saved.ratings_per_pair != saved.usual.ratings_per_pair
        unused = plan.raters * saved.pairs_per_rater - plan.ratings
        # Starting from the cost, where that gives the same plan, keeps any change within it.
        is_paid_in_full = plan.cost and unused < saved.ratings_per_pair
        self.defaults = TERMS | {
            **{name: getattr(saved, name) for name in ("purpose", "pairs", "ratings_per_pair")},
            **{name: getattr(saved, name) for name in ("pairs_per_rater", "fee_percent")},
            "reward": None if "reward" in asked else saved.reward,
            "given": "own" if is_own else "budget" if is_paid_in_full else "ratings",
            "ratings": plan.ratings,
            "budget": plan.cost or Decimal(50),
            "difference": 0.1,
            "scale_use": "differently",
            "best_worst_seconds": BEST_WORST.seconds,
        }
        super().__init__(asked)

    def clean(self) -> None:
        """Only the fields of the chosen way count, since the others are hidden."""
        given = self.cleaned_data.get("given")
        hidden = {*AMOUNTS, *(() if given == "own" else ("pairs", "ratings_per_pair"))} - {given}
        for name in hidden:
            self.errors.pop(name, None)
            self.cleaned_data[name] = None
        self.is_reward_guessed = given == "budget" and self.cleaned_data.get("reward", 0) is None
        if self.is_reward_guessed and (batch := self.cleaned_data.get("pairs_per_rater")):
            self.cleaned_data["reward"] = fair_reward(batch)

    def plan(self) -> StudyPlan:
        if self.cleaned_data["given"] != "own":
            return super().plan()
        size = {name: self.cleaned_data[name] for name in ("pairs", "ratings_per_pair")}
        return plan_study(**size, **self.terms)

    def advice(self, plan: StudyPlan) -> MethodAdvice:
        names = ("pairs_per_rater", "scale_use", "best_worst_seconds")
        return advise_method(plan, **{name: self.cleaned_data[name] for name in names})

    @property
    def query(self) -> str:
        """Every entry, for an address that means the same whatever plan is saved by then."""
        return urlencode(
            {name: "" if (x := self.data.get(name)) is None else x for name in self.fields}
        )

    def design(self) -> dict[str, Any]:
        """The fields of the project's design."""
        plan, kept = self.plan(), ("purpose", "pairs_per_rater", "reward", "fee_percent")
        size = {"pairs": plan.pairs, "ratings_per_pair": plan.ratings_per_pair}
        return size | {name: self.cleaned_data[name] for name in kept}
