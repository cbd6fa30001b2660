"""A place on an open link costs a proof of work."""

import base64
import hashlib
import json
import random
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.test import Client

from annotate.actions import campaigns, pair_sets, simulation, vocabularies
from annotate.models import Campaign, Rater
from annotate.queries import proofs
from relatum import WordPair
from relatum_site.cli import main
from relatum_site.demo import client as live
from tests.annotate.test_campaigns import FORM
from tests.data import ROOT
from tests.forms import as_posted
from tests.messages import raising, says
from tests.proofs import solved
from tests.study import (
    Person,
    assert_slots_add_up,
    import_table,
    open_campaign,
    proof_for,
    refusal,
    sweep,
    try_join,
)

SECRET = "a secret of this browser"


@pytest.fixture(autouse=True)
def few_tries(monkeypatch):
    monkeypatch.setattr(proofs, "MOST_TRIES", 3)


@pytest.fixture
def campaign(project):
    return open_campaign(project, proof_of_work=True)


@pytest.fixture
def pair_set(project):
    return pair_sets.create_pair_set(project=project, name="P", pairs=[WordPair("a", "b")])


def challenge_on_page(campaign):
    return Client().get(campaign.rater_path).context["data"]["challenge"]


def decoded(proof):
    return json.loads(base64.b64decode(proof))


def encoded(payload, **options):
    return base64.b64encode(json.dumps(payload, **options).encode()).decode()


def test_a_refusal_holds_the_challenge_that_lets_a_script_in(campaign):
    refused = try_join(campaign, "ann")
    assert refusal(refused) == (409, "proof_required")
    assert (Rater.objects.count(), Campaign.objects.get().turned_away) == (0, 0)
    assert Person(campaign, "ann", proof=solved(refused.json()["challenge"])).complete()
    assert Person(campaign, "bob", proof=solved(challenge_on_page(campaign))).complete()
    assert_slots_add_up(campaign)


def test_the_work_is_scrypt_and_the_challenge_does_not_give_it_away(campaign):
    challenge = proofs.new_challenge(campaign)
    given, solution = challenge["parameters"], decoded(solved(challenge))["solution"]
    password = bytes.fromhex(given["nonce"]) + solution["counter"].to_bytes(4)
    key = hashlib.scrypt(password, salt=bytes.fromhex(given["salt"]), n=4096, r=8, p=1, dklen=32)
    assert solution["derivedKey"] == key.hex()
    assert key[16:].hex() not in json.dumps(challenge)


def test_a_solution_takes_one_place_however_it_is_written(campaign):
    proof = proof_for(campaign)
    ann = Person(campaign, "ann", proof=proof)
    again = decoded(proof)
    again["solution"] |= {"counter": 99, "derivedKey": again["solution"]["derivedKey"].upper()}
    for same in (proof, encoded(again, indent=1)):
        assert refusal(try_join(campaign, "bob", proof=same)) == (409, "proof_used")
    ann.api.post("withdraw/")
    assert refusal(try_join(campaign, "bob", proof=proof)) == (409, "proof_used")


def test_a_solution_is_good_for_its_own_campaign_only(project, campaign):
    other = open_campaign(project, proof_of_work=True)
    assert refusal(try_join(other, "ann", proof=proof_for(campaign))) == (409, "proof_wrong")


def test_a_solution_expires(campaign, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(proofs, "LIFETIME", timedelta(seconds=-2))
        proof = proof_for(campaign)
    refused = try_join(campaign, "ann", proof=proof)
    assert refusal(refused) == (409, "proof_expired")
    assert Person(campaign, "ann", proof=solved(refused.json()["challenge"])).items


def test_no_changed_or_missing_part_of_a_proof_is_accepted(campaign):
    proof, rng = proof_for(campaign), random.Random(0)
    odd = [None, True, -1, 1, 10**30, 1.5, "", "00", "\ud800", "\0", [], {}, {"__proto__": 1}]
    paths = [("challenge",), ("solution",), ("challenge", "signature"), ("solution", "derivedKey")]
    signed = decoded(proof)["challenge"]["parameters"].keys() - {"keyLength"}  # It has a default.
    paths += [("challenge", "parameters", name) for name in sorted(signed)]
    wrong = ["?", "é", proof[:-9], encoded([]), encoded(7), base64.b64encode(b"[" * 1400).decode()]
    for *parents, name in paths:
        for value in (..., *rng.sample(odd, 3)):
            part = payload = decoded(proof)
            for parent in parents:
                part = part[parent]
            del part[name]
            part |= {} if value is ... else {name: value}
            wrong.append(encoded(payload))
    found = {refusal(try_join(campaign, "ann", proof=one)) for one in wrong}
    assert found - {(409, "proof_expired")} == {(409, "proof_wrong")}
    assert says(try_join(campaign, "ann", proof="A" * 2001), "max_length")
    assert Person(campaign, "ann", proof=proof).items


def test_a_resend_and_a_return_need_no_new_proof(campaign):
    sent = {"proof": proof_for(campaign), "secret": SECRET}
    ann = Person(campaign, "ann", **sent)
    assert Person(campaign, "ann", **sent).joined == ann.joined
    ann.rate(0, 5)
    sweep(minutes=31)
    assert Person(campaign, "ann").items == ann.items[1:]


def test_a_refusal_for_another_cause_comes_first_or_spends_nothing(project):
    campaign = open_campaign(project, 1, ratings_per_pair=1, consent="Yes?", proof_of_work=True)
    proof = proof_for(campaign)
    assert refusal(try_join(campaign, "ann", proof=proof)) == (409, "consent_required")
    Person(campaign, "ann", proof=proof, consent=1)
    assert refusal(try_join(campaign, "bob")) == (409, "held")
    assert challenge_on_page(campaign) is None


def at_once(visit, count):
    gate = threading.Barrier(count)

    def arrive(number):
        gate.wait()
        try:
            return visit(f"p{number}")
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return Counter(pool.map(arrive, range(count)))


@pytest.mark.django_db(transaction=True)
def test_a_class_behind_one_address_gets_in(project):
    campaign = open_campaign(project, ratings_per_pair=50, proof_of_work=True)
    ready = {f"p{number}": solved(challenge_on_page(campaign)) for number in range(50)}
    statuses = at_once(lambda name: try_join(campaign, name, proof=ready[name]).status_code, 50)
    assert statuses == {200: 50}
    assert_slots_add_up(campaign)


def test_one_solution_sent_to_several_processes_at_once_takes_one_place(site):
    code = site.open_campaign(4, proof_of_work=True)["code"]
    data = re.search(r'type="application/json">(.*?)</script>', site.page(f"/rate/{code}/"))[1]
    proof, api = solved(json.loads(data)["challenge"]), live.Client(site.url)

    def join(name):
        try:
            return "token" in api.post("join/", code=code, participant=name, proof=proof)
        except live.ApiError as error:
            return error.code

    assert at_once(join, 20) == {True: 1, "proof_used": 19}


def test_it_is_on_in_what_pages_make_and_off_in_what_the_api_makes(team, pair_set, source):
    client, api = team.client("editor"), team.api("editor")
    vocabulary = vocabularies.create_vocabulary(project=team.project, name="V", source=source)
    vocabularies.suggest_words(vocabulary=vocabulary, size=6)
    ratings = "rater,word1,word2,rating\nann,a,b,1\nbob,a,b,2\n"
    import_table(client, f"/projects/{team.project.id}/campaigns/import/", ratings)
    imported = Campaign.objects.get()
    by_api = [
        api.post("campaigns/", pair_set=pair_set.id, name="x", follow_plan=True),
        api.post(f"vocabularies/{vocabulary.id}/pilot/"),
        api.post(f"campaigns/{imported.id}/copy/"),
    ]
    assert [made["proof_of_work"] for made in by_api] == [False] * 3
    by_page = [
        client.post(f"/pair-sets/{pair_set.id}/campaigns/new/", FORM),
        client.post(vocabulary.get_absolute_url(), {"do": "pilot"}),
        client.post(f"/campaigns/{imported.id}/state/", {"step": "copy"}),
    ]
    assert all(says(client.get(made.url), "proof_of_work_on") for made in by_page)
    asked = api.post("campaigns/", pair_set=pair_set.id, name="x", proof_of_work=True)
    assert asked["proof_of_work"]


@pytest.mark.parametrize("is_on", [False, True])
def test_a_copy_keeps_the_setting(team, is_on):
    campaign = open_campaign(team.project, proof_of_work=is_on)
    team.client("editor").post(f"/campaigns/{campaign.id}/state/", {"step": "copy"})
    team.api("editor").post(f"campaigns/{campaign.id}/copy/")
    assert [one.needs_proof for one in Campaign.objects.all()] == [is_on] * 3


def test_the_command_asks_for_it_only_when_told(db, tmp_path, monkeypatch):
    monkeypatch.setattr("relatum_site.commands.campaign.prepare_site", lambda: None)
    (tmp_path / "pairs.csv").write_text("cat,dog\nbus,car\n")
    create = ["campaign", "create", str(tmp_path / "pairs.csv")]
    main([*create, "--name", "off"])
    main([*create, "--name", "on", "--proof-of-work"])
    assert Person(Campaign.objects.get(name="off"), "ann").items
    assert refusal(try_join(Campaign.objects.get(name="on"), "ann")) == (409, "proof_required")
    with raising("flag_needs_another", "--proof-of-work"):
        main([*create, "--proof-of-work", "--recruiter", "prolific"])


def test_it_follows_a_change_of_recruiter_and_holds_for_open_links_only(team, pair_set):
    client = team.client("editor")
    given = FORM | {"recruiter": "invitations"}
    address = client.post(f"/pair-sets/{pair_set.id}/campaigns/new/", given).url
    assert not Campaign.objects.get().needs_proof
    address += "edit/recruiting/"
    for recruiter in ("open", "prolific", "open"):
        client.post(address, as_posted(client.get(address).context["form"], recruiter=recruiter))
        assert Campaign.objects.get().needs_proof == (recruiter == "open")
    paid = open_campaign(team.project, recruiter="prolific", proof_of_work=True)
    assert challenge_on_page(paid) is None and Person(paid, "ann").items


def test_only_an_editor_switches_it_and_that_holds_at_once(team, campaign):
    address = f"/campaigns/{campaign.id}/edit/recruiting/"
    off = as_posted(team.client("editor").get(address).context["form"], proof_of_work=False)
    for who, status in (("viewer", 403), ("outsider", 404)):
        assert team.client(who).post(address, off).status_code == status
    assert refusal(try_join(campaign, "ann")) == (409, "proof_required")
    team.client("editor").post(address, off)
    assert says(team.client("viewer").get(campaign.get_absolute_url()), "proof_of_work_off")
    ann = Person(campaign, "ann", proof="from a page that was already open")
    campaigns.edit_campaign(campaign=campaign, proof_of_work=True)
    assert refusal(try_join(campaign, "bob")) == (409, "proof_required")
    assert Person(campaign, "ann").items == ann.items


def test_the_preview_and_simulated_raters_need_none_but_a_visitor_cannot_claim_that(team):
    campaign = open_campaign(team.project, ratings_per_pair=2, simulated=True, proof_of_work=True)
    preview = team.client("viewer").get(f"/campaigns/{campaign.id}/preview/")
    assert "challenge" not in preview.context["data"]
    claimed = try_join(campaign, "simulated-1", is_own_simulation=True)
    assert refusal(claimed) == (409, "proof_required")
    assert simulation.simulate_raters(campaign=campaign, rng=np.random.default_rng(0)) == 2


def test_the_solver_is_the_file_that_its_note_names():
    folder = ROOT / "static/vendor/altcha"
    digest = hashlib.sha256((folder / "scrypt.js").read_bytes()).hexdigest()
    assert digest in (folder / "VERSION.txt").read_text()
