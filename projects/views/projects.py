"""The list of projects, and each one's people."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from projects.access import fetch, role_in, visible
from projects.actions import projects
from projects.forms import DeletionForm, NewProjectForm, ProjectForm, RoleForm
from projects.models import Invitation, Membership, Project, Role
from projects.pages import Request, absolute_url, bind, page, refusals_on, role_for, show_once


def home(request: Request) -> HttpResponse:
    form = bind(NewProjectForm, request)
    if form.is_valid():
        return redirect(projects.create_project(owner=request.user, **form.cleaned_data))
    roles = dict(request.user.memberships.values_list("project", "role"))
    listed = [(project, roles.get(project.id)) for project in visible(Project, request.user)]
    return render(request, "projects/home.html", {"form": form, "projects": listed})


def edit_project(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.OWNER)
    initial = {"name": project.name, "description": project.description}
    form = bind(ProjectForm, request, initial=initial)
    if form.is_valid():
        projects.describe_project(project=project, **form.cleaned_data)
        return redirect(project)
    return page(request, "projects/edit.html", project, form=form)


def delete_project(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.OWNER)
    form = bind(DeletionForm, request, project=project)
    if form.is_valid():
        with refusals_on(form):
            projects.delete_project(project=project)
            messages.success(request, f"{project} is deleted, with all its files.", "deleted")
            return redirect("home")
    return page(request, "projects/delete.html", project, form=form)


@never_cache
def people(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, role_for(request, Role.OWNER))
    form = bind(RoleForm, request)
    if form.is_valid():
        _, path = projects.invite(project=project, by=request.user, **form.cleaned_data)
        show_once(request, "invitation", absolute_url(request, path))
        return redirect("people", id)
    memberships = Membership.objects.filter(project=project).select_related("user")
    owners = [one for one in memberships if one.role == Role.OWNER]
    return page(
        request,
        "projects/people.html",
        project,
        form=form,
        roles=Role.choices,
        memberships=memberships,
        sole_owner=owners[0] if len(owners) == 1 else None,
        invitations=projects.live_invitations().filter(project=project).select_related("made_by"),
    )


@require_POST
def change_membership(request: Request, id: str) -> HttpResponse:
    form, is_leaving = bind(RoleForm, request), "drop" in request.POST
    membership = fetch(Membership, request.user, id, Role.VIEWER if is_leaving else Role.OWNER)
    if is_leaving:
        projects.remove_member(membership=membership, by=request.user)
        who = "You are" if membership.user == request.user else f"{membership.user} is"
        messages.success(request, f"{who} no longer in {membership.project}.", "member_removed")
    elif form.is_valid():
        projects.change_role(membership=membership, **form.cleaned_data)
        messages.success(
            request, f"{membership.user} now has the role of {membership.role}.", "role_changed"
        )
    if role_in(membership.project, request.user) is None:
        return redirect("home")
    return redirect("people", membership.project_id)


@require_POST
def revoke_invitation(request: Request, id: str) -> HttpResponse:
    invitation = fetch(Invitation, request.user, id, Role.OWNER)
    projects.revoke_invitation(invitation=invitation)
    return redirect("people", invitation.project_id)
