import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from projects.actions import accounts
from projects.models import ApiToken, Invitation, Membership, User
from tests.messages import says
from tests.study import PASSWORD, Api

NEW = {"name": "New", "email": "New@Example.org", "password": PASSWORD}


def invitation_link(team, role):
    page = team.client("owner").post(
        f"/projects/{team.project.id}/people/", {"role": role}, follow=True
    )
    return re.search(r"/invite/\w+/", page.text)[0]


def test_the_first_admin_link_works_once_and_only_the_newest_does(db, client):
    older, link = accounts.create_first_admin_link(), accounts.create_first_admin_link()
    assert client.post(older, NEW).status_code == 404
    assert says(client.post(link, NEW | {"password": "short"}), "password_too_short")
    assert client.post(link, NEW).url == "/"
    assert User.objects.get(email="new@example.org").is_superuser
    assert Client().post(link, NEW | {"email": "second@example.org"}).status_code == 404
    assert accounts.create_first_admin_link() is None


def test_signing_in_ignores_the_case_of_the_address(team, client):
    assert says(client.post("/sign-in/", {"username": "x@y.org", "password": "z"}), "invalid_login")
    assert (
        client.post("/sign-in/", {"username": "OWNER@example.org", "password": PASSWORD}).url == "/"
    )


@pytest.mark.parametrize("path", ["/sign-in/", "/admin/login/"])
def test_ten_wrong_passwords_lock_one_account_for_a_while(team, path):
    def attempt(email, password, address=0):
        given = {"username": email, "password": password}
        return Client(REMOTE_ADDR=f"192.0.2.{address}").post(path, given).status_code

    names = ["admin@example.org", "Admin@Example.org"] * 5
    assert [attempt(name, "guess", at) for at, name in enumerate(names)] == [200] * 9 + [429]
    assert attempt("admin@example.org", PASSWORD) == 429
    assert attempt("owner@example.org", "guess") == 200
    assert not any("guess" in str(row) for row in AccessAttempt.objects.values())
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert attempt("admin@example.org", PASSWORD) == 302


def test_a_sign_in_link_works_once_and_stays_on_the_site(team, client):
    link = accounts.create_sign_in_link(user=accounts.demo_user())
    assert client.get(link + "?next=//elsewhere.example/").url == "/"
    assert client.get("/").status_code == 200
    assert Client().get(link).status_code == 404
    assert not accounts.demo_user().has_usable_password()


@pytest.mark.parametrize("role", ["viewer", "editor", "owner"])
def test_an_invitation_admits_one_newcomer_in_its_role(team, client, role):
    link = invitation_link(team, role)
    assert link.split("/")[2] not in str(Invitation.objects.values())
    assert client.post(link, NEW).url == team.project.get_absolute_url()
    assert Membership.objects.get(user__email="new@example.org").role == role
    assert Client().get(link).status_code == 404


def test_an_invitation_for_someone_with_an_account(team, client):
    link = invitation_link(team, "viewer")
    assert says(client.post(link, NEW | {"email": "outsider@example.org"}), "email_taken")
    team.client("owner").post(link)  # Trying one's own link neither demotes nor uses it up.
    team.client("outsider").post(link)
    roles = dict(Membership.objects.values_list("user__email", "role"))
    assert (roles["owner@example.org"], roles["outsider@example.org"]) == ("owner", "viewer")


def test_an_expired_invitation_is_dead(team, client):
    link = invitation_link(team, "editor")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link, NEW).status_code == 404


@pytest.mark.parametrize("made_in", ["page", "api", "0.1.0"])
@pytest.mark.parametrize("ending", ["removed", "demoted", "removed by the API"])
def test_an_owners_links_end_with_their_role(team, made_in, ending):
    second = Membership.objects.get(role="editor")
    owner, people = team.client("owner"), f"/projects/{team.project.id}/people/"
    change = reverse("membership", args=[second.id])
    owner.post(change, {"role": "owner"})
    if made_in == "page":
        made = team.client("editor").post(people, {"role": "owner"}, follow=True).text
    else:
        made = team.api("editor").post("invitations/", project=team.project.id, role="owner")["url"]
    link = re.search(r"/invite/\w+/", made)[0]
    assert "Made by editor@example.org" in owner.get(people).text
    if made_in == "0.1.0":
        Invitation.objects.update(made_by=None)
    others = invitation_link(team, "viewer")
    assert Client().get(link).status_code == 200

    if ending == "removed by the API":
        team.api("owner").request("delete", f"memberships/{second.id}/")
    else:
        owner.post(change, {"drop": ""} if ending == "removed" else {"role": "viewer"})
    assert team.client("editor").post(link).status_code == 404
    assert Client().get(others).status_code == 200
    listed = team.api("owner").get("invitations/")["results"]
    assert [one["made_by"] for one in listed] == ["owner@example.org"]


@pytest.mark.parametrize(
    ("who", "change"), [("admin", {"is_superuser": False}), ("owner", {"is_active": False})]
)
def test_links_end_when_an_admin_changes_their_makers_account(team, who, change):
    url = team.api(who).post("invitations/", project=team.project.id)["url"]
    assert Client().get(url).status_code == 200
    User.objects.filter(pk=team.users[who].pk).update(**change)
    assert Client().get(url).status_code == 404


def test_a_project_keeps_an_owner(team):
    api = team.api("owner")
    ids = {row["role"]: row["id"] for row in api.get("memberships/")["results"]}
    for method in ("patch", "delete"):
        refused = api.request(method, f"memberships/{ids['owner']}/", role="viewer")
        assert (refused.status_code, refused.json()["code"]) == (409, "last_owner")
    assert api.request("patch", f"memberships/{ids['editor']}/", role="owner").status_code == 200
    assert api.request("delete", f"memberships/{ids['owner']}/").status_code == 204
    assert api.get("projects/")["results"] == []


def test_a_personal_token_is_shown_once_stored_hashed_and_revocable(team):
    client = team.client("editor")
    secret = re.search(
        r'id="secret" value="(\w+)"', client.post("/account/", {"name": "x"}, follow=True).text
    )[1]
    assert secret not in client.get("/account/").text + str(ApiToken.objects.values())
    assert Api(secret).get("projects/")["count"] == 1
    revoke = f"/account/tokens/{ApiToken.objects.get().id}/revoke/"
    assert team.client("owner").post(revoke).status_code == 404
    client.post(revoke)
    assert Api(secret).request("get", "projects/").status_code == 401


def test_an_admin_adds_a_user_in_djangos_admin(team, client):
    fields = {"email": "Added@example.org", "password1": PASSWORD, "password2": PASSWORD}
    assert team.client("admin").post("/admin/projects/user/add/", fields).status_code == 302
    given = {"username": "added@example.org", "password": PASSWORD}
    assert client.post("/sign-in/", given).url == "/"
