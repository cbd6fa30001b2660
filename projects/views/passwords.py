from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.views.generic.edit import FormMixin

from projects.actions import passwords
from projects.forms import ForgottenForm
from projects.pages import bind, refusals_on
from projects.views.accounts import dead_link


class _SaysChanged(FormMixin):
    request: HttpRequest
    success_message: str

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, self.success_message, "password_changed")
        return super().form_valid(form)


class ChangePassword(PasswordChangeView, _SaysChanged):
    template_name = "projects/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = bind(ForgottenForm, request) if settings.SENDS_MAIL else None
    if form and form.is_valid():
        with refusals_on(form):
            passwords.mail_reset_link(now=timezone.now(), **form.cleaned_data)
            messages.success(
                request, "If that address has an account, a link is on its way.", "mail_sent"
            )
            return redirect("sign-in")
    return render(request, "projects/forgotten.html", {"form": form})


class ResetPassword(PasswordResetConfirmView, _SaysChanged):
    template_name = "projects/reset.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed. Revoke any token below that you do not know."
    post_reset_login = True

    def get_user(self, uidb64: str) -> Any:
        with suppress(DataError):  # PostgreSQL cannot seek a NUL.
            return super().get_user(uidb64)

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            return dead_link(self.request)
        return super().render_to_response(context, **options)
