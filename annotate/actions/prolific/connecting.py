"""A project's token for Prolific, and the project there that its studies go into."""

import re

from django.conf import settings
from django.db import transaction

from annotate.actions.prolific.schedule import wake
from annotate.actions.prolific.steps import move
from annotate.models import Campaign, Order, ProlificAccount
from annotate.queries.prolific import account_of
from annotate.recruiters.prolific.client import Client, part
from projects.access import require
from projects.encryption import encrypt
from projects.erasing import erase_from_disk
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Project, Role, User
from relatum.errors import RelatumError


def connect(*, project: Project, token: str, by: User) -> ProlificAccount:
    """Try the `token` and store it. If it has only one project on Prolific, that is chosen."""
    require(project, by, Role.OWNER)
    token = token.strip().removeprefix("Token ").strip()
    if not re.fullmatch(r"[!-~]{8,500}", token):
        cause = "That is not a token. Copy the whole of one from “API tokens” on Prolific."
        raise RelatumError(cause, code="bad_token")
    client = Client(settings.PROLIFIC_URL, token)
    part(client.get("/users/me/"), "id")
    choices = [
        {
            "id": part(one, "id"),
            "workspace": workspace["id"],
            "name": f"{part(workspace, 'title')}: {part(one, 'title')}",
        }
        for workspace in client.listed("/workspaces/")
        for one in client.listed(f"/workspaces/{part(workspace, 'id')}/projects/")
    ]
    if not choices:
        cause = "This account has no project on Prolific. Create one there, and connect again."
        raise Refusal("no_prolific_project", cause)
    with transaction.atomic():
        account, _ = ProlificAccount.objects.get_or_create(project=lock(project))
        account.token, account.by, account.choices = encrypt(token), by, choices
        if account.place is None:
            account.chosen = choices[0]["id"] if len(choices) == 1 else ""
        account.save()
        for campaign in Campaign.objects.filter(project=project, prolific_study__isnull=False):
            wake(campaign)
    return account


def choose_project(*, project: Project, id: str, by: User) -> ProlificAccount:
    """Put new studies into the project with this `id` on Prolific, and so into its workspace."""
    require(project, by, Role.OWNER)
    if (account := account_of(project)) is None:
        raise Refusal("not_connected", "Connect the project to Prolific first.")
    account.chosen = id
    if account.place is None:
        cause = "Choose one of the listed projects. For a newer one, enter the token again."
        raise RelatumError(cause, code="unknown_project")
    account.save(update_fields=["chosen"])
    return account


@transaction.atomic
def disconnect(*, project: Project, by: User) -> None:
    """Forget the token, and cancel what has not been sent. Studies on Prolific run on."""
    require(project, by, Role.OWNER)
    ProlificAccount.objects.filter(project=project).update(token="")
    unsent = (*Order.UNCONFIRMED, Order.State.CONFIRMED)
    for order in Order.objects.filter(project=project, state__in=unsent):
        move(order, Order.State.DROPPED, by=by)
    erase_from_disk()
