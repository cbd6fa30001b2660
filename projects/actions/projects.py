from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from projects import signals, staging
from projects.access import require
from projects.erasing import erase_from_disk
from projects.errors import Refusal
from projects.identifiers import hash_secret, new_secret
from projects.locks import lock
from projects.models import DeletedFolder, Invitation, Job, Membership, Project, Role, User
from projects.results import forget_results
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
    """Delete its rows and files. A large one is hidden at once, and a job deletes its rows."""
    signals.project_ending.send(Project, project=project)
    DeletedFolder.objects.get_or_create(name=project_folder(project.id))
    forget_results(project_id=project.id)
    if staging.is_small(project):
        staging.empty(project)
        Project.objects.filter(pk=project.pk).delete()
        erase_from_disk()
    else:
        _hide(project)
    transaction.on_commit(delete_left_files, robust=True)


def _hide(project: Project) -> None:
    # Jobs come first, as a job that commits locks its own row before the project's.
    active = Job.objects.filter(project=project, state__in=Job.ACTIVE)
    active.update(state=Job.State.FAILED, error="The project was deleted.", error_code="deleted")
    Project.objects.filter(pk=project.pk).update(delete_after=timezone.now())
    for model in (Membership, Invitation):
        model.objects.filter(project=project).delete()


def delete_left_files() -> None:
    for folder in DeletedFolder.objects.all():
        delete_folder(folder.name)
        folder.delete()


def invite(
    *, project: Project, role: str = Role.EDITOR, by: User | None = None
) -> tuple[Invitation, str]:
    """Return the invitation and its path, which cannot be shown again.

    It gives `role` to whoever uses it, for as long as its maker `by` is an owner.
    """
    secret = new_secret()
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        made_by=by,
        secret_hash=hash_secret(secret),
        expires_at=timezone.now() + INVITATION_LIFETIME,
    )
    return invitation, reverse("invitation", args=[secret])


def revoke_invitation(*, invitation: Invitation) -> None:
    invitation.delete()


def live_invitations() -> QuerySet[Invitation]:
    """Those that have not run out, and whose maker could still make them."""
    owns = Membership.objects.filter(
        project=OuterRef("project"), user=OuterRef("made_by"), role=Role.OWNER
    )
    may_invite = Q(made_by__is_active=True) & (Q(made_by__is_superuser=True) | Exists(owns))
    return Invitation.objects.filter(Q(made_by=None) | may_invite, expires_at__gt=timezone.now())


def find_invitation(secret: str) -> Invitation | None:
    return live_invitations().filter(secret_hash=hash_secret(secret)).first()


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Give the user the role. One who has it already leaves the link for whom it was meant."""
    project = lock(invitation.project)
    held = Membership.objects.filter(project=project, user=user).first()
    if held and Role(held.role).includes(Role(invitation.role)):
        return
    if not live_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Refusal("link_used", "This invitation has been used or withdrawn.")
    Membership.objects.update_or_create(
        project=project, user=user, defaults={"role": invitation.role}
    )


@transaction.atomic
def change_role(*, membership: Membership, role: str) -> None:
    if role != Role.OWNER:
        _end_ownership(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(*, membership: Membership, by: User) -> None:
    """Anyone may leave, and an owner may remove anyone."""
    if membership.user != by:
        require(membership, by, Role.OWNER)
    _end_ownership(membership)
    membership.delete()


def _end_ownership(leaving: Membership) -> None:
    """An owner's links end with their role. One whose maker is unknown could be theirs."""
    owners = Membership.objects.filter(project=lock(leaving.project), role=Role.OWNER)
    if list(owners) == [leaving]:
        raise Refusal("last_owner", "A project needs an owner. Make someone else one first.")
    if leaving in owners:
        theirs = Q(made_by=leaving.user_id) | Q(made_by=None)
        Invitation.objects.filter(theirs, project=leaving.project_id).delete()
