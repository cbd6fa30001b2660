"""Building blocks for tests that run in this process."""

import re
from dataclasses import dataclass
from datetime import timedelta
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Count, Q
from django.test import Client
from django.utils import timezone

from annotate.actions import campaigns, pair_sets, states
from annotate.models import Item
from annotate.queries import proofs
from measures.actions import folksonomies
from measures.models import Source
from projects import jobs
from projects.actions import accounts, projects
from projects.models import Job, Membership, Project, User
from projects.sweep import run_sweep
from relatum import WordPair, read_folksonomy
from tests.data import file_of
from tests.proofs import solved

PASSWORD = "a long test password"
# Eight users tag six resources. Cat and dog go together, as do car and bus.
FOLKSONOMY = "user,tag,resource\n" + "".join(
    f"u{user},{tag},r{resource}\n"
    for user in range(8)
    for resource, tags in enumerate(
        ["cat dog pet", "cat dog", "cat fish pet", "car bus road", "car bus", "car road train"]
    )
    for at, tag in enumerate(tags.split())
    if (user + resource + at) % 4
)


@dataclass
class Team:
    project: Project
    users: dict

    def client(self, who):
        client = Client()
        if who != "anonymous":
            client.force_login(self.users[who])
        return client

    def api(self, who):
        _, secret = accounts.create_api_token(user=self.users[who], name="test")
        return Api(secret)


class Api:
    def __init__(self, token=None):
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def request(self, method, path, **body):
        send = getattr(self.client, method)
        return send(f"/api/v1/{path}", body, content_type="application/json")

    def get(self, path):
        response = self.client.get(f"/api/v1/{path}")
        assert response.status_code == 200, response.content
        return response.json()

    def post(self, path, **body):
        response = self.request("post", path, **body)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None


def make_team():
    users = {
        who: User.objects.create_user(f"{who}@example.org", PASSWORD, is_superuser=who == "admin")
        for who in ("owner", "editor", "viewer", "outsider", "admin")
    }
    project = projects.create_project(name="Study", owner=users["owner"])
    for role in ("editor", "viewer"):
        Membership.objects.create(project=project, user=users[role], role=role)
    return Team(project, users)


def upload(content, name="tags.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def import_table(client, address, content, name="table.csv", **changes):
    """Upload a file, and take its preview as it stands but for the changes."""
    preview = client.post(address, {"file": upload(content, name)}, follow=True)
    columns = preview.context["columns"] or []
    fields = {field.name: field.initial for field in columns} | changes
    return client.post(preview.redirect_chain[0][0], fields, follow=True)


def work():
    """Do what a worker would."""
    while job := Job.objects.filter(state="queued").last():
        jobs.run_job(job.id)


def sweep(minutes=0):
    run_sweep(timezone.now() + timedelta(minutes=minutes))


def import_sample(project, content=FOLKSONOMY, **settings):
    source = folksonomies.upload_folksonomy(project=project, file=upload(content))
    folksonomies.start_import(source=source, settings=settings)
    work()
    source.refresh_from_db()
    return source


def no_tag():
    """The reason that is given for skipping a row without a tag."""
    ((_, reason),) = read_folksonomy(file_of(FOLKSONOMY + "u,,r\n")).report.skipped_examples
    assert reason.code == "no_tag"
    return reason


def add_source(team, kind, content, name=None, **fields):
    """Upload it in the browser, and let the worker read it."""
    address = f"/projects/{team.project.id}/sources/new/?kind={kind}"
    file = upload(content, name or f"{kind}.txt")
    assert team.client("editor").post(address, {"file": file, **fields}).status_code == 302
    work()
    return Source.objects.first()


def draft_campaign(project, pairs=4, **settings):
    if isinstance(pairs, int):
        pairs = [(f"a{n}", f"b{n}") for n in range(pairs)]
    pair_set = pair_sets.create_pair_set(
        project=project, name="Pairs", pairs=[WordPair(*pair) for pair in pairs]
    )
    return campaigns.create_campaign(pair_set=pair_set, **{"name": "Campaign", **settings})


def open_campaign(project, pairs=4, **settings):
    campaign = draft_campaign(project, pairs, **settings)
    states.change_state(campaign=campaign, step="launch")
    return campaign


def pid(name):
    """A made-up id of the shape that Prolific's have."""
    return name.encode().hex().rjust(24, "0")


def as_recruited(campaign, name):
    is_name = campaign.recruiter == "prolific" and re.fullmatch(r"[\w-]{1,12}", name)
    return pid(name) if is_name else name


def try_join(campaign, participant, **more):
    participant = as_recruited(campaign, participant)
    return Api().request("post", "join/", code=campaign.code, participant=participant, **more)


def proof_for(campaign):
    """A real proof of work, for a challenge whose first try is right."""
    with patch.object(proofs, "MOST_TRIES", 1):
        return solved(proofs.new_challenge(campaign))


def refusal(response):
    return response.status_code, response.json()["code"]


class Person:
    """A rater who uses the rater routes."""

    def __init__(self, campaign, participant, **more):
        participant = as_recruited(campaign, participant)
        joined = Api().post("join/", code=campaign.code, participant=participant, **more)
        self.campaign = campaign
        self.api, self.items, self.joined = Api(joined["token"]), joined["items"], joined

    def send(self, at, **answer):
        return self.api.request("post", "ratings/", item=self.items[at]["id"], **answer)

    def rate(self, at, value, **more):
        assert self.send(at, value=value, **more).status_code == 200

    def finish(self):
        return self.api.post("finish/")["code"]

    def answer_all(self, value=lambda pair: 5, *, misses=0):
        """In a comparison, choose the pair with the higher value. Miss some attention checks."""
        for at, item in enumerate(self.items):
            first = WordPair(item["word1"], item["word2"]).key
            if "instruction" in item:
                asked, misses = int(re.search(r"\d+", item["instruction"])[0]), misses - 1
                wrong = next(point for point in self.campaign.scale if point != asked)
                self.rate(at, asked if misses < 0 else wrong)
            elif "word3" in item:
                second = WordPair(item["word3"], item["word4"]).key
                self.rate(at, 1 if value(first) > value(second) else 2)
            else:
                self.rate(at, value(first))

    def complete(self, value=lambda pair: 5, **options):
        self.answer_all(value, **options)
        return self.finish()

    @property
    def rater(self):
        return Item.objects.get(pk=self.items[0]["id"]).batch.rater


def assert_slots_add_up(campaign):
    for unit in campaign.units.annotate(held=Count("items", filter=Q(items__holds_slot=True))):
        assert unit.taken == unit.held <= unit.target
    holders = Item.objects.filter(holds_slot=True)
    assert holders.count() == holders.eligible().count()


RATED = {
    ("cat", "dog"): 8,
    ("bus", "car"): 9,
    ("cat", "pet"): 7,
    ("car", "road"): 6,
    ("fish", "train"): 1,
    ("bus", "dog"): 0,
    ("cat", "unicorn"): 4,
}


def finished_campaign(project, **settings):
    """Three raters give the values of RATED, plus 0, 1 and 1."""
    campaign = open_campaign(project, list(RATED), ratings_per_pair=3, **settings)
    for who, offset in enumerate([0, 1, 1]):
        Person(campaign, f"person-{who}").complete(lambda pair, by=offset: RATED[pair] + by)
    sweep()
    work()
    campaign.refresh_from_db()
    return campaign
