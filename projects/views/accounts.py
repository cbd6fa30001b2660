"""Getting in: one-time links, invitations, and the account page."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from projects.actions import accounts, projects
from projects.forms import AccountForm, NameForm, TokenForm
from projects.models import User
from projects.pages import Request, bind, first_error, refusals_on, show_error, show_once


@login_not_required
def first_admin(request: HttpRequest, secret: str) -> HttpResponse:
    if not accounts.is_first_admin_link(secret):
        return dead_link(request)
    form = bind(AccountForm, request)
    if form.is_valid():
        with refusals_on(form):
            login(request, accounts.create_first_admin(secret=secret, **form.cleaned_data))
            return redirect("home")
    return render(request, "projects/first_admin.html", {"form": form})


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    user = accounts.use_sign_in_link(secret=secret)
    if user is None:
        return dead_link(request)
    login(request, user)
    target = request.GET.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return redirect(target if is_ours else "home")


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    found = projects.find_invitation(secret)
    if found is None:
        return dead_link(request)
    form = bind(AccountForm, request)
    if isinstance(request.user, User):
        if request.method == "POST":
            projects.accept_invitation(invitation=found, user=request.user)
            return redirect(found.project)
    elif form.is_valid():
        with refusals_on(form):
            with transaction.atomic():
                user = accounts.create_account(**form.cleaned_data)
                projects.accept_invitation(invitation=found, user=user)
            login(request, user)
            return redirect(found.project)
    return render(request, "projects/invitation.html", {"invitation": found, "form": form})


@never_cache
def account(request: Request) -> HttpResponse:
    form = bind(TokenForm, request)
    if form.is_valid():
        _, secret = accounts.create_api_token(user=request.user, **form.cleaned_data)
        show_once(request, "token", secret)
        return redirect("account")
    name_form = NameForm(initial={"name": request.user.name}, auto_id="own_%s")
    context = {"form": form, "name_form": name_form, "tokens": request.user.api_tokens.all()}
    return render(request, "projects/account.html", context)


@require_POST
def rename_account(request: Request) -> HttpResponse:
    if (form := bind(NameForm, request)).is_valid():
        accounts.rename_account(user=request.user, **form.cleaned_data)
        messages.success(request, "Your name is changed.", "saved")
    else:
        show_error(request, first_error(form))
    return redirect("account")


@require_POST
def revoke_token(request: Request, id: str) -> HttpResponse:
    accounts.revoke_api_token(token=get_object_or_404(request.user.api_tokens, pk=id))
    messages.success(request, "The token no longer works.", "token_revoked")
    return redirect("account")


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "projects/dead_link.html", status=HTTPStatus.NOT_FOUND)
