from dataclasses import asdict
from typing import Any

from django import forms

from relatum.ratings.planning import Assumptions

DEFAULTS = {
    **{"pairs": 100, "ratings_per_pair": 26, "pairs_per_rater": 50, "fee_percent": 0},
    **asdict(Assumptions()),
}


def _count(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=1_000_000)


def _share(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=1)


class PlannerForm(forms.Form):
    """For the page and the API. What is not given takes its default."""

    pairs = _count("Pairs")
    ratings_per_pair = _count("Ratings a pair")
    pairs_per_rater = _count("Pairs a rater")
    reward = forms.DecimalField(
        label="Reward a rater", min_value=0, max_digits=9, decimal_places=2, required=False
    )
    fee_percent = forms.DecimalField(
        label="Fees, in %", min_value=0, max_digits=5, decimal_places=2
    )
    agreement = _share("Agreement of raters", "ICC(1,1). WS-353's two sets have 0.47 and 0.67.")
    correlation = _share("How good the measures are", "Their mean Spearman with noiseless scores.")
    likeness = _share("How alike they are", "Their Spearman with each other.")

    def __init__(self, given: dict[str, Any]) -> None:
        super().__init__(DEFAULTS | {name: value for name, value in given.items() if value != ""})

    @property
    def arguments(self) -> dict[str, Any]:
        """For `plan_study`."""
        given = dict(self.cleaned_data)
        assumed = Assumptions(**{name: given.pop(name) for name in asdict(Assumptions())})
        return given | {"assumptions": assumed}
