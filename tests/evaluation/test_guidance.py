"""Pages say what there is to do or to know, and no more than is so."""

from django.test import Client
from django.urls import reverse

from annotate.actions.vocabularies import create_vocabulary
from annotate.queries.agreement import counted_ratings
from evaluation.models import Benchmark
from measures.models import Source
from measures.queries import wordnet_source
from privacy.actions import releases
from projects.models import Job
from tests.messages import says
from tests.study import RATED, Person, Team, finished_campaign, open_campaign, sweep, work


def reason(campaign, code):
    """Why there is no agreement yet."""
    found = counted_ratings(campaign).why_incomparable()
    assert found.code == code
    return found


def shown(team: Team, route: str, *arguments: str) -> str:
    response = team.client("owner").get(reverse(route, args=arguments))
    assert response.status_code == 200
    return response.content.decode()


def test_an_empty_vocabulary_asks_for_words(team: Team, source: Source) -> None:
    page = shown(team, "generate-pairs", create_vocabulary(source=source).id)
    assert says(page, "too_few_words")
    assert "Generate</button>" not in page


def test_the_dashboard_says_once_why_there_is_no_agreement(team: Team) -> None:
    campaign = open_campaign(team.project, list(RATED), ratings_per_pair=3)
    assert shown(team, "dashboard", campaign.id).count(reason(campaign, "no_ratings")) == 1

    Person(campaign, "first").complete(RATED.get)
    page = shown(team, "dashboard", campaign.id)
    assert page.count(reason(campaign, "one_rater")) == 1
    assert "<dt>rater finished" in page
    assert 'id="hesitate"' not in page

    Person(campaign, "second").complete(lambda pair: RATED[pair] + 1)
    page = shown(team, "dashboard", campaign.id)
    assert 'id="alpha_interval"' in page
    assert 'id="hesitate"' in page


def test_settings_that_are_all_fixed_cannot_be_saved(team: Team) -> None:
    campaign = open_campaign(team.project)
    assert "Save</button>" not in shown(team, "edit-campaign", campaign.id, "quality")
    assert "Save</button>" in shown(team, "edit-campaign", campaign.id, "design")


def test_pay_without_a_reward_names_no_sum(team: Team) -> None:
    assert '"value">GBP' not in shown(team, "pay", finished_campaign(team.project).id)


def test_one_rating_a_pair_gives_no_ceiling(team: Team, source: Source) -> None:
    Person(open_campaign(team.project, list(RATED), ratings_per_pair=1), "p").complete(RATED.get)
    sweep()
    work()
    page = shown(team, "leaderboard", Benchmark.objects.get().id)
    assert says(page, "all_pairs", 7)
    assert "ceiling" not in page
    assert says(page, "shared_pairs", 6, 7)


def test_looking_up_starts_among_the_own_tags(team: Team, source: Source) -> None:
    response = team.client("viewer").get(reverse("look-up", args=[team.project.id]))
    assert response.context["chosen"].kind == "tag-cosine"
    assert 'aria-current="page">Look up' in response.content.decode()


def test_a_release_marks_a_simulated_benchmark(team: Team, source: Source) -> None:
    finished_campaign(team.project, simulated=True)
    release = releases.draft_release(kind="folksonomy", source=source)
    team.client("owner").post(reverse("set-up-release", args=[release.id]), {"k": 2})
    work()
    page = " ".join(shown(team, "release", release.id).split())
    assert 'Campaign <span class="badge simulated">' in page


def test_a_public_page_on_this_computer_says_so(team: Team) -> None:
    address = reverse("share", args=[finished_campaign(team.project).benchmarks.get().id])
    client = Client(headers={"Host": "localhost"})
    client.force_login(team.users["owner"])
    fields = {"title": "Pets", "authors": "A lab", "publish": ""}
    fields["licence"] = client.get(address).context["form"]["licence"].value()
    page = client.post(address, fields, follow=True).content.decode()
    assert says(page, "public")
    assert says(page, "local_address")


def test_wordnet_on_its_way_is_not_called_missing(team: Team, source: Source) -> None:
    vocabulary = create_vocabulary(source=source)
    assert says(shown(team, "vocabulary", vocabulary.id), "no_wordnet")
    Job.objects.filter(pk=wordnet_source(team.project).job_id).update(state="queued")
    assert says(shown(team, "vocabulary", vocabulary.id), "preparing_wordnet")
