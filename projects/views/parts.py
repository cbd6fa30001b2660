"""The page that renames or deletes a part of a project."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib import messages
from django.forms import modelform_factory
from django.http import HttpResponse
from django.shortcuts import redirect

from projects.actions.parts import rename
from projects.dependents import dependents
from projects.models import ProjectPart
from projects.pages import Request, bind, page


def rename_or_delete(
    request: Request, part: ProjectPart, *, step: str, delete: Callable[[], None]
) -> HttpResponse:
    """`step` is the project's step that `part` belongs to, and `delete` the action to call."""
    if "delete" in request.POST:
        delete()
        messages.success(request, f"{part} is deleted.", "deleted")
        return redirect(part.project)
    form = bind(
        modelform_factory(type(part), fields=["name"]), request, initial={"name": str(part)}
    )
    if form.is_valid():
        rename(part=part, **form.cleaned_data)
        return redirect(cast(Any, part))
    found = dependents(part)
    groups = {
        effect: [one for one in found if one.effect == effect]
        for effect in ("blocks", "deleted", "kept")
    }
    context = {"part": part, "step": step, "form": form, **groups}
    return page(request, "projects/rename_or_delete.html", part.project, **context)
