from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from projects.errors import Refusal
from projects.identifiers import hash_secret, new_secret
from projects.models import ApiToken, SignInLink, User

LINK_LIFETIME = timedelta(days=1)
_DEMO_EMAIL = "demo@relatum.invalid"


def create_account(*, email: str, name: str, password: str, admin: bool = False) -> User:
    try:
        with transaction.atomic():
            return User.objects.create_user(email, password, name=name, is_superuser=admin)
    except IntegrityError:
        raise Refusal("email_taken", "This address already has an account. Sign in.") from None


def rename_account(*, user: User, name: str) -> None:
    user.name = name
    user.save(update_fields=["name"])


def demo_user() -> User:
    """The owner of demo projects, who has no password and is no admin."""
    found = User.objects.filter(email=_DEMO_EMAIL, password__startswith="!").first()
    return found or User.objects.create_user(_DEMO_EMAIL, name="Demo account")


def create_api_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    secret = new_secret()
    return ApiToken.objects.create(user=user, name=name, secret_hash=hash_secret(secret)), secret


def revoke_api_token(*, token: ApiToken) -> None:
    token.delete()


def create_sign_in_link(*, user: User) -> str:
    return reverse("sign-in-link", args=[_new_link(user)])


def use_sign_in_link(*, secret: str) -> User | None:
    link = _live_links(secret).filter(user__is_active=True).first()
    return link.user if link and _live_links(secret).delete()[0] else None


def create_first_admin_link() -> str | None:
    """A path that replaces any earlier one; None once the site has an admin."""
    SignInLink.objects.filter(user=None).delete()
    return None if _has_admin() else reverse("first-admin", args=[_new_link(None)])


def is_first_admin_link(secret: str) -> bool:
    return _live_links(secret).filter(user=None).exists() and not _has_admin()


@transaction.atomic
def create_first_admin(*, secret: str, email: str, name: str, password: str) -> User:
    if not is_first_admin_link(secret) or not _live_links(secret).delete()[0]:
        raise Refusal("link_used", "This link has been used.")
    return create_account(email=email, name=name, password=password, admin=True)


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _new_link(user: User | None) -> str:
    secret = new_secret()
    SignInLink.objects.create(
        user=user, secret_hash=hash_secret(secret), expires_at=timezone.now() + LINK_LIFETIME
    )
    return secret


def _live_links(secret: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(secret_hash=hash_secret(secret), expires_at__gt=timezone.now())
