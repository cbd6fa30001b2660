from django.contrib import admin

from measures.models import RegisteredMeasure, Source
from projects.admin import ReadOnlyAdmin


@admin.register(Source)
class SourceAdmin(ReadOnlyAdmin):
    list_display = ["name", "kind", "project", "created_at"]


@admin.register(RegisteredMeasure)
class MeasureAdmin(ReadOnlyAdmin):
    list_display = ["name", "kind", "source", "project"]
