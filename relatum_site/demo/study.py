"""The seven steps, as a researcher's script would take them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from relatum.errors import RelatumError
from relatum.files.input_file import InputFile
from relatum.judgments.ratings.simulate import rating_of_band, simulated_belief
from relatum.sources.folksonomy.sample import planted_relatedness
from relatum.words import WordPair
from relatum_site.demo.client import Client, wait_for
from relatum_site.demo.crowd import rate_until_full


@dataclass(frozen=True)
class Data:
    name: str
    file: InputFile
    tag_names: InputFile | None = None
    bots: Sequence[str] = ()
    is_sample: bool = False
    """If so, it is known how related its words were made to be."""

    @property
    def caveat(self) -> str:
        if self.is_sample:
            return (
                "The raters are simulated. They follow the topics that were planted in the sample, "
                "so the verdict says nothing about real data."
            )
        return (
            "This verdict is not a real result. Nobody rated your tags: the raters "
            "are simulated, and follow the very measures that are being judged."
        )


@dataclass(frozen=True)
class Outcome:
    pairs: int
    ratings: int
    leaderboard: list[dict[str, Any]]
    verdict: dict[str, Any]
    tag_prediction: dict[str, Any] | None
    """It needs no raters, so on a real file it is a real result."""
    path: str


def run_study(api: Client, data: Data, *, seed: int, say: Callable[[str], None]) -> Outcome:
    name, file, names = data.name, data.file, data.tag_names
    about = {"name": f"Demo: {name}", "description": data.caveat}
    project = api.post("projects/", purpose="choose", **about)["id"]
    source = api.post(
        "sources/",
        upload=api.upload(project, file),
        names_upload=api.upload(project, names) if names else None,
        name=name,
        settings={"excluded_users": data.bots},
    )
    if error := api.wait_for_job(source["job"]):
        raise RelatumError(error, code="job_failed")
    sizes = api.get(f"sources/{source['id']}/")["report"]["filtered"]
    say(f"1. Folksonomy   {name}: {sizes['assignments']:,} assignments of {sizes['tags']:,} tags")

    vocabulary = api.post("vocabularies/", source=source["id"])["id"]
    words = len(api.post(f"vocabularies/{vocabulary}/suggest/", follow_plan=True)["words"])
    say(f"2. Vocabulary   {words} suggested words")

    for wordnet in api.get(f"sources/?project={project}")["results"]:
        if wordnet["kind"] == "wordnet" and (error := api.wait_for_job(wordnet["job"])):
            say(f"   Going on without WordNet's measures. {error}")
    pair_set = api.post("pair-sets/generate/", vocabulary=vocabulary, follow_plan=True, seed=seed)
    if error := api.wait_for_job(pair_set["job"]):
        raise RelatumError(error, code="job_failed")
    pairs = api.get(f"pair-sets/{pair_set['id']}/pairs/")
    say(f"3. Pairs        {len(pairs)}, drawn by {len({p['chosen_by'] for p in pairs})} measures")

    campaign = api.post(
        "campaigns/", pair_set=pair_set["id"], name="Demo study", simulated=True, follow_plan=True
    )
    api.post(f"campaigns/{campaign['id']}/launch/")
    target = len(pairs) * campaign["ratings_per_pair"]
    say(f"4. Campaign     simulated raters are giving {target:,} ratings")
    rate_until_full(
        api.url,
        campaign["code"],
        _beliefs(pairs, data, seed),
        seed=seed,
        progress=lambda done: None if done % 1000 else say(f"{'':16}{done:,} so far"),
    )
    agreement = api.get(f"campaigns/{campaign['id']}/agreement/")
    say(f"5. Agreement    alpha {agreement['alpha_interval']:.2f} among the simulated raters")

    benchmark = wait_for(lambda: api.get(f"benchmarks/?project={project}")["results"])[0]
    say(f"6. Benchmark    frozen as {benchmark['content_hash'][:12]}")
    leaderboard = _leaderboard(api, benchmark["id"])
    say(f"7. Results      {len(leaderboard)} measures scored")
    verdict = api.get(f"benchmarks/{benchmark['id']}/verdict/")
    address = f"sources/{source['id']}/tag-prediction/"
    if error := api.wait_for_job(api.get(address)["job"]):
        say(f"   Going on without tag prediction. {error}")
    predicted, path = api.get(address)["result"], f"/projects/{project}/"
    return Outcome(len(pairs), agreement["ratings"], leaderboard, verdict, predicted, path)


def _beliefs(pairs: list[dict[str, Any]], data: Data, seed: int) -> dict[tuple[str, str], float]:
    """What the simulated raters think. For a user's file, there are only the measures to go by."""
    beliefs = {}
    for row in pairs:
        pair = WordPair(row["word1"], row["word2"])
        expected = planted_relatedness(*pair) if data.is_sample else rating_of_band(row["band"])
        beliefs[pair.key] = simulated_belief(pair, expected, seed=seed)
    return beliefs


def _leaderboard(api: Client, benchmark: str) -> list[dict[str, Any]]:
    for run in api.get(f"benchmarks/{benchmark}/leaderboard/"):
        if error := api.wait_for_job(run["job"]):
            raise RelatumError(f"Scoring {run['name']} failed: {error}", code="job_failed")
    runs = api.get(f"benchmarks/{benchmark}/leaderboard/")
    runs.sort(key=lambda run: (run["spearman_all"] is None, -(run["spearman_all"] or 0)))
    own = {run["name"]: run for run in runs}
    ranked = {
        row["measure"]: row for row in api.get(f"benchmarks/{benchmark}/ranking/")["standings"]
    }
    return [
        {
            "measure": name,
            **{
                key: run[key] for key in ("spearman", "spearman_ci", "spearman_all", "pairs_scored")
            },
            "shared_spearman": ranked[name]["spearman"] if name in ranked else None,
            "groups": "".join(ranked[name]["groups"]) if name in ranked else "",
        }
        for name, run in own.items()
    ]
