from decimal import Decimal
from typing import Any

from django import forms

from annotate.actions.prolific.orders import MOST_PLACES
from annotate.models import Order
from annotate.recruiters.prolific.study import DEVICES, REJECTIONS, SHORTEST_REJECTION


class TokenForm(forms.Form):
    token = forms.CharField(
        label="API token",
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Create one under “API tokens” on Prolific. It is never shown again.",
    )


class ListingForm(forms.Form):
    """The API checks a listing with this form too."""

    title = forms.CharField(max_length=200, help_text="Participants see it in their list.")
    description = forms.CharField(max_length=5000, widget=forms.Textarea({"rows": 3}))
    minutes = forms.IntegerField(min_value=1, max_value=600)
    language = forms.CharField(
        label="Fluent in", max_length=60, required=False, help_text="In English. Empty for any."
    )
    approval_rate = forms.IntegerField(
        label="Lowest approval rate, in %", min_value=0, max_value=100, help_text="0 for any."
    )
    devices = forms.MultipleChoiceField(
        choices=[(one, one.title()) for one in DEVICES], widget=forms.CheckboxSelectMultiple
    )
    new_people = forms.BooleanField(
        label="Leave out those who took part in earlier studies of this project on Prolific",
        required=False,
    )


class PublishForm(ListingForm):
    reward = forms.DecimalField(min_value=Decimal("0.01"), max_digits=9, decimal_places=2)
    places = forms.IntegerField(min_value=1, max_value=MOST_PLACES)

    @property
    def arguments(self) -> dict[str, Any]:
        listing = {name: self.cleaned_data[name] for name in ListingForm.base_fields}
        return {"listing": listing} | {
            name: self.cleaned_data[name] for name in ("reward", "places")
        }


class OrderForm(forms.Form):
    """For any order but publishing."""

    kind = forms.ChoiceField(choices=Order.Kind)
    places = forms.IntegerField(min_value=1, max_value=MOST_PLACES, required=False)
    category = forms.ChoiceField(
        label="Reason to reject", choices={"": "Choose one", **REJECTIONS}, required=False
    )
    message = forms.CharField(
        label="Message to them",
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=f"A rejection needs {SHORTEST_REJECTION} characters. A return has a usual one.",
    )


class AmountForm(forms.Form):
    amount = forms.DecimalField(max_digits=12, decimal_places=2)
