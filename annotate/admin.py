from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from annotate.models import Campaign, PairSet, Rater, Rating, Vocabulary
from annotate.models.units import prefetch_pairs
from projects.admin import ReadOnlyAdmin


@admin.register(Vocabulary, PairSet)
class WordsAdmin(ReadOnlyAdmin):
    list_display = ["name", "project", "created_at"]


@admin.register(Campaign)
class CampaignAdmin(ReadOnlyAdmin):
    list_display = ["name", "project", "state", "ratings_per_pair", "simulated", "created_at"]
    list_filter = ["state", "simulated"]


@admin.register(Rater)
class RaterAdmin(ReadOnlyAdmin):
    list_display = ["pseudonym", "campaign", "batch__state", "created_at"]
    list_select_related = ["campaign", "batch"]
    exclude = ["participant", "submission"]


@admin.register(Rating)
class RatingAdmin(ReadOnlyAdmin):
    list_display = ["item", "value", "item__batch__rater", "item__holds_slot", "updated_at"]
    list_select_related = ["item__unit", "item__batch__rater"]
    list_filter = ["item__batch__campaign"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rating]:
        return super().get_queryset(request).prefetch_related(prefetch_pairs("item__unit__"))
