from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters

from measures.forms.servers import ModelServerForm
from measures.models import ModelServer, OfferedModel, RegisteredMeasure, Source
from projects.admin import ReadOnlyAdmin


@admin.register(Source)
class SourceAdmin(ReadOnlyAdmin):
    list_display = ["name", "kind", "project", "created_at"]


@admin.register(RegisteredMeasure)
class MeasureAdmin(ReadOnlyAdmin):
    list_display = ["name", "kind", "source", "project"]


@admin.register(OfferedModel)
class OfferedModelAdmin(admin.ModelAdmin):
    list_display = ["name", "note"]


@admin.register(ModelServer)
class ModelServerAdmin(admin.ModelAdmin):
    form = ModelServerForm
    fields = ["name", "address", "new_key", "drop_key", "embedding_models", "chat_models"]
    list_display = ["name", "address", "has_key"]

    @admin.display(boolean=True)
    def has_key(self, server: ModelServer) -> bool:
        return bool(server.key)

    @method_decorator(sensitive_post_parameters("new_key"))
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)
