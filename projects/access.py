"""Who may see and change what. To an outsider, a project and its parts do not exist."""

from typing import TypeVar

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from projects.models import Membership, Project, ProjectPart, Role, User

Visitor = User | AnonymousUser
Guarded = TypeVar("Guarded", bound=Project | ProjectPart)


def role_in(project: Project, user: Visitor) -> Role | None:
    """An admin acts as an owner of every project."""
    if not isinstance(user, User):
        return None
    if user.is_superuser:
        return Role.OWNER
    membership = Membership.objects.filter(project=project, user=user).first()
    return Role(membership.role) if membership else None


def visible(model: type[Guarded], user: Visitor, role: Role = Role.VIEWER) -> QuerySet[Guarded]:
    """The rows in whose project the user has at least `role`."""
    rows: QuerySet = model._default_manager.all()
    if not isinstance(user, User):
        return rows.none()
    if user.is_superuser:
        return rows if model is Project else rows.filter(project__delete_after=None)
    roles = [held for held in Role if held.includes(role)]
    projects = Membership.objects.filter(user=user, role__in=roles).values("project")
    return rows.filter(**{"pk__in" if model is Project else "project__in": projects})


def require(row: Project | ProjectPart, user: Visitor, role: Role) -> None:
    held = role_in(row if isinstance(row, Project) else row.project, user)
    if held is None:
        raise Http404
    if not held.includes(role):
        raise PermissionDenied(f"This needs the role of {role} in the project. Yours is {held}.")


def fetch(model: type[Guarded], user: Visitor, id: str, role: Role = Role.VIEWER) -> Guarded:
    """The one way for a page to get a project or a part of one."""
    rows = visible(model, user).filter(pk=id)
    # Read apart, a job could be done and its result not yet there, and the page would stay empty.
    row = (rows.select_related("job") if hasattr(model, "job_id") else rows).first()
    if row is None:
        raise Http404
    if role != Role.VIEWER:
        require(row, user, role)
    return row
