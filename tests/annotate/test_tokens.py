"""What a rater's token opens, and revoking it."""

from annotate.models import RaterToken, Rating
from tests.study import Api, Person, open_campaign, refusal

SECRET = "a browser's own secret"


def test_a_revoked_token_is_dead_and_the_rater_can_only_finish(team):
    campaign = open_campaign(team.project, 2)
    ann, bob = Person(campaign, "ann", secret=SECRET), Person(campaign, "bob")
    ann.rate(0, 7)
    assert ann.joined["token"] not in str(list(RaterToken.objects.values()))
    team.api("editor").post(f"campaigns/{campaign.id}/revoke-tokens/", ids=[ann.rater.id])
    for method, path in [("get", "batch/"), ("post", "ratings/"), ("post", "withdraw/")]:
        assert refusal(ann.api.request(method, path)) == (401, "revoked")
    bob.rate(0, 1)

    again = Person(campaign, "ann", secret=SECRET)
    assert again.joined["token"] != ann.joined["token"] and not again.joined["can_revise"]
    assert again.items == ann.items[1:]
    assert (
        again.api.request("post", "ratings/", item=ann.items[0]["id"], value=0).status_code == 403
    )
    assert again.complete()
    assert Rating.objects.get(pk=ann.items[0]["id"]).value == 7
    assert campaign.events.first().action == "tokens revoked"


def test_revoking_a_personal_link_revokes_what_was_got_with_it(team):
    campaign, api = open_campaign(team.project, recruiter="invitations"), team.api("editor")
    links = api.post(f"campaigns/{campaign.id}/invite/", names=["first", "second"])
    first, second = (Person(campaign, link["url"].partition("=")[2]) for link in links)
    api.post(f"campaigns/{campaign.id}/revoke/", ids=[links[0]["id"]])
    assert refusal(first.send(0, value=1)) == (401, "revoked")
    second.rate(0, 1)


def test_the_rater_routes_take_no_files(db):
    assert Api().client.post("/api/v1/join/", {"code": "x", "participant": "y"}).status_code == 415
