"""What rests on a part of a project, as its foreign keys in every app say."""

from dataclasses import dataclass

from django.db import models

from projects.errors import Refusal
from projects.models import ProjectPart
from projects.pages import listed
from relatum.errors import quoted


@dataclass(frozen=True)
class Dependent:
    row: ProjectPart
    effect: str
    """If the part is deleted: `blocks`, `deleted` with it, or `kept` with a copy of its own."""

    @property
    def kind(self) -> str:
        return str(self.row._meta.verbose_name).removeprefix("registered ")

    def __str__(self) -> str:
        return f"the {self.kind} {quoted(str(self.row))}"


def dependents(part: ProjectPart) -> list[Dependent]:
    """The other parts that refer to `part`."""
    found = []
    for relation in part._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel | models.ManyToManyRel):
            model = relation.field.model
            if not issubclass(model, ProjectPart):
                continue
            effect = "kept" if relation.on_delete is models.SET_NULL else "blocks"
            if relation.related_name in part.deleted_with_it:
                effect = "deleted"
            rows = model._default_manager.filter(**{relation.field.name: part})
            found += [Dependent(row, effect) for row in rows]
    return found


def require_unused(part: ProjectPart) -> None:
    """Refuse to delete `part`, and name the causes, while anything needs it."""
    if blocking := [str(one) for one in dependents(part) if one.effect == "blocks"]:
        names = listed(blocking, ", ").removesuffix(".")
        raise Refusal("in_use", f"{quoted(str(part))} cannot be deleted. It is used by {names}.")
