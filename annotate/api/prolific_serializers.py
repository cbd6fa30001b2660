from decimal import Decimal
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotate.actions.prolific.bonuses import lines_shown
from annotate.actions.prolific.orders import MOST_PLACES
from annotate.forms.prolific import ListingForm
from annotate.models import Campaign, Order, ProlificStudy
from annotate.queries.prolific import CONCERNS, default_listing, people_of, tasks_of
from annotate.recruiters.prolific.study import REJECTIONS
from projects.api.base import Reference
from projects.api.limits import LimitedList
from projects.models import Role


def _money(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(max_digits=12, decimal_places=2, **options)


class ConnectSerializer(serializers.Serializer):
    token = serializers.CharField(required=False, write_only=True)
    chosen = serializers.CharField(required=False, help_text="The id of one of the `choices`.")


class ConnectionSerializer(serializers.Serializer):
    connected = serializers.BooleanField()
    choices = serializers.ListField(child=serializers.DictField(child=serializers.CharField()))
    chosen = serializers.CharField()


class TasksSerializer(serializers.Serializer):
    places = serializers.IntegerField(help_text="Needed beyond those that are bought.")
    places_cost = _money(allow_null=True, help_text="At the last price.")
    approve, ask_to_return, bonuses, concerns = (serializers.IntegerField() for _ in range(4))
    bonus_total = _money()
    review_by = serializers.DateTimeField(allow_null=True, help_text="Prolific then approves.")


class ProlificStudySerializer(serializers.ModelSerializer):
    tasks = serializers.SerializerMethodField()

    class Meta:
        model = ProlificStudy
        fields = [
            *("remote_id", "status", "listing", "currency", "reward", "places", "places_taken"),
            *("published_at", "read_at", "error", "error_code", "tasks"),
        ]

    @extend_schema_field(TasksSerializer)
    def get_tasks(self, study: ProlificStudy) -> Any:
        return TasksSerializer(tasks_of(study, people_of(study))).data


class PersonSerializer(serializers.Serializer):
    participant = serializers.CharField()
    submission = serializers.CharField(allow_null=True)
    rater = serializers.CharField(source="rater.id", allow_null=True)
    status = serializers.CharField(help_text="On Prolific.")
    finished_here = serializers.BooleanField()
    concern = serializers.CharField(help_text=f"Empty, or one of {', '.join(CONCERNS)}.")
    approved_on = serializers.DateTimeField(allow_null=True, help_text="By Prolific itself.")
    bonus_paid, bonus_owed = _money(), _money()


class AskSerializer(serializers.Serializer):
    campaign = Reference(Campaign, Role.OWNER)
    kind = serializers.ChoiceField(Order.Kind.choices)
    places = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_PLACES,
        help_text="By default, a pilot's to publish, and those that are needed to add.",
    )
    reward = _money(required=False, min_value=Decimal("0.01"), max_value=Decimal(10**6))
    listing = serializers.DictField(
        required=False, help_text=f"To publish. Any of {', '.join(ListingForm.base_fields)}."
    )
    submissions = LimitedList(child=serializers.CharField(), required=False, allow_empty=False)
    category = serializers.ChoiceField(list(REJECTIONS), required=False, help_text="To reject.")
    message = serializers.CharField(required=False, max_length=2000)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "listing" not in attrs:
            return attrs
        if unknown := attrs["listing"].keys() - ListingForm.base_fields.keys():
            raise serializers.ValidationError({"listing": f"There is no field {min(unknown)}."})
        if not (
            form := ListingForm(default_listing(attrs["campaign"]) | attrs["listing"])
        ).is_valid():
            faults = [f"{name}: {texts[0]}" for name, texts in form.errors.items()]
            raise serializers.ValidationError({"listing": faults})
        return attrs | {"listing": form.cleaned_data}


class OrderSerializer(serializers.ModelSerializer):
    campaign = serializers.CharField(source="study.campaign_id")
    currency = serializers.CharField(source="study.currency")
    shown_as_paid = serializers.SerializerMethodField()

    class Meta:
        model = Order
        fields = [
            *("id", "project", "campaign", "kind", "state", "places", "lines", "currency"),
            *("amount", "spent", "balance", "shown_as_paid", "error", "error_code"),
            *("created_at", "confirmed_at", "sent_at"),
        ]

    def get_shown_as_paid(self, order: Order) -> list[str] | None:
        """If its state is `unknown`: the submissions for which Prolific shows this bonus."""
        return lines_shown(order) if order.state == Order.State.UNKNOWN else None


class AmountSerializer(serializers.Serializer):
    amount = _money()


class SettleSerializer(serializers.Serializer):
    paid = serializers.BooleanField()
