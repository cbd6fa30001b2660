from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from projects import signals
from projects.errors import Refusal
from projects.identifiers import hash_secret, new_secret
from projects.locks import lock
from projects.models import DeletedFolder, Invitation, Membership, Project, Role, User
from projects.storage import delete_folder, project_folder

INVITATION_LIFETIME = timedelta(days=7)


@transaction.atomic
def create_project(
    *, name: str, owner: User | None, description: str = "", purpose: str | None = None
) -> Project:
    """`purpose` is a key of the planner's `PURPOSES`, and gives the project its first plan."""
    project = Project.objects.create(name=name, description=description)
    if owner:
        Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    signals.project_created.send(Project, project=project, purpose=purpose)
    return project


def describe_project(*, project: Project, name: str, description: str) -> None:
    project.name, project.description = name, description
    project.save(update_fields=["name", "description"])


@transaction.atomic
def delete_project(*, project: Project) -> None:
    """Delete all its rows, and then its files. The sweep deletes any that a fault leaves."""
    signals.project_ending.send(Project, project=project)
    DeletedFolder.objects.get_or_create(name=project_folder(project.id))
    Project.objects.filter(pk=project.pk).delete()
    transaction.on_commit(delete_left_files, robust=True)


def delete_left_files() -> None:
    for folder in DeletedFolder.objects.all():
        delete_folder(folder.name)
        folder.delete()


def invite(*, project: Project, role: str = Role.EDITOR) -> tuple[Invitation, str]:
    """Return the invitation and its path, which cannot be shown again."""
    secret = new_secret()
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        secret_hash=hash_secret(secret),
        expires_at=timezone.now() + INVITATION_LIFETIME,
    )
    return invitation, reverse("invitation", args=[secret])


def revoke_invitation(*, invitation: Invitation) -> None:
    invitation.delete()


def find_invitation(secret: str) -> Invitation | None:
    live = Invitation.objects.filter(expires_at__gt=timezone.now())
    return live.filter(secret_hash=hash_secret(secret)).first()


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Give the user the role. One who has it already leaves the link for whom it was meant."""
    project = lock(invitation.project)
    held = Membership.objects.filter(project=project, user=user).first()
    if held and Role(held.role).includes(Role(invitation.role)):
        return
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refusal("link_used", "This invitation has been used.")
    Membership.objects.update_or_create(
        project=project, user=user, defaults={"role": invitation.role}
    )


@transaction.atomic
def change_role(*, membership: Membership, role: str) -> None:
    if role != Role.OWNER:
        _keep_an_owner(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(*, membership: Membership) -> None:
    _keep_an_owner(membership)
    membership.delete()


def _keep_an_owner(leaving: Membership) -> None:
    owners = Membership.objects.filter(project=lock(leaving.project), role=Role.OWNER)
    if list(owners) == [leaving]:
        raise Refusal("last_owner", "A project needs an owner. Make someone else one first.")
