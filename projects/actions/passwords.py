"""Forgotten passwords. A link stops working when the password changes, or after a day."""

import logging
from datetime import datetime, timedelta
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from projects.errors import Refusal
from projects.models import User

log = logging.getLogger(__name__)
_BETWEEN_MAILS = timedelta(minutes=5)


def find_account(email: str) -> User | None:
    return User.objects.filter(email=email.strip().lower(), is_active=True).first()


def reset_path(user: User) -> str:
    parts = [urlsafe_base64_encode(user.pk.encode()), default_token_generator.make_token(user)]
    return reverse("reset-password", args=parts)


def mail_reset_link(*, email: str, now: datetime) -> None:
    """An unknown address is passed over in silence, and a mailbox cannot be flooded."""
    user = find_account(email)
    due = User.objects.exclude(reset_sent_at__gt=now - _BETWEEN_MAILS)
    if not (
        user and user.has_usable_password() and due.filter(pk=user.pk).update(reset_sent_at=now)
    ):
        return
    link = f"{settings.PUBLIC_URL}{reset_path(user)}"
    text = render_to_string("projects/reset_mail.txt", {"link": link})
    try:
        send_mail("Choose a new password for Relatum", text, None, [user.email])
    except OSError as error:
        log.exception("The link to reset a password could not be mailed.")
        User.objects.filter(pk=user.pk).update(reset_sent_at=user.reset_sent_at)
        cause = "The mail could not be sent. Try again later, or ask an admin for a new password."
        raise Refusal("mail_failed", cause, status=HTTPStatus.SERVICE_UNAVAILABLE) from error
