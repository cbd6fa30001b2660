"""The seven steps, as a researcher's script would take them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from relatum.errors import RelatumError
from relatum.pairs.generate import BANDS
from relatum.tables.files import InputFile
from relatum.words import WordPair
from relatum_site.demo.client import Client, wait_for
from relatum_site.demo.crowd import rate_until_full

_PAIRS = 100
_MAX_USES = 3


@dataclass(frozen=True)
class Outcome:
    pairs: int
    ratings: int
    leaderboard: list[dict[str, Any]]
    path: str


def run_study(
    api: Client,
    file: InputFile,
    names: InputFile | None,
    *,
    bots: list[str],
    seed: int,
    say: Callable[[str], None],
) -> Outcome:
    name = Path(file.name).stem[:60]
    project = api.post(
        "projects/",
        name=f"Demo: {name}",
        description="The raters are simulated: the results show the workings, and are no finding.",
    )["id"]
    source = api.post(
        "sources/",
        upload=api.upload(project, file),
        names_upload=api.upload(project, names) if names else None,
        name=name,
        settings={"excluded_users": bots},
    )
    if error := api.wait_for_job(source["job"]):
        raise RelatumError(error)
    sizes = api.get(f"sources/{source['id']}/")["report"]["filtered"]
    say(f"1. Folksonomy   {name}: {sizes['assignments']:,} assignments of {sizes['tags']:,} tags")

    vocabulary = api.post("vocabularies/", source=source["id"])["id"]
    words = len(api.post(f"vocabularies/{vocabulary}/suggest/")["words"])
    say(f"2. Vocabulary   {words} suggested words")

    for wordnet in api.get(f"sources/?project={project}")["results"]:
        if wordnet["kind"] == "wordnet" and (error := api.wait_for_job(wordnet["job"])):
            say(f"   Going on without WordNet's measures. {error}")
    count = max(min(_PAIRS, words), 1)
    pair_set = api.post(
        "pair-sets/generate/", vocabulary=vocabulary, count=count, max_uses=_MAX_USES, seed=seed
    )
    if error := api.wait_for_job(pair_set["job"]):
        raise RelatumError(error)
    pairs = api.get(f"pair-sets/{pair_set['id']}/pairs/")
    say(f"3. Pairs        {len(pairs)}, drawn by {len({p['chosen_by'] for p in pairs})} measures")

    campaign = api.post("campaigns/", pair_set=pair_set["id"], name="Demo study", simulated=True)
    api.post(f"campaigns/{campaign['id']}/launch/")
    target = len(pairs) * campaign["ratings_per_pair"]
    say(f"4. Campaign     simulated raters are giving {target:,} ratings")
    rate_until_full(
        api.url,
        campaign["code"],
        _invent_truth(pairs, seed),
        seed=seed,
        progress=lambda done: None if done % 1000 else say(f"{'':16}{done:,} so far"),
    )
    agreement = api.get(f"campaigns/{campaign['id']}/agreement/")
    say(f"5. Agreement    alpha {agreement['alpha_interval']:.2f} among the simulated raters")

    benchmark = wait_for(lambda: api.get(f"benchmarks/?project={project}")["results"])[0]
    say(f"6. Benchmark    frozen as {benchmark['content_hash'][:12]}")
    leaderboard = _leaderboard(api, benchmark["id"])
    say(f"7. Leaderboard  {len(leaderboard)} measures scored")
    return Outcome(len(pairs), agreement["ratings"], leaderboard, f"/projects/{project}/")


def _invent_truth(pairs: list[dict[str, Any]], seed: int) -> dict[tuple[str, str], float]:
    """What the simulated raters believe: each pair's band, blurred. It comes from the measures."""
    rng = np.random.default_rng(seed)
    step = 8 / (len(BANDS) - 1)
    return {
        WordPair(pair["word1"], pair["word2"]).key: float(
            np.clip(1 + step * (pair["band"] or 0) + rng.normal(0, 0.8), 0, 10)
        )
        for pair in pairs
    }


def _leaderboard(api: Client, benchmark: str) -> list[dict[str, Any]]:
    for run in api.get(f"benchmarks/{benchmark}/leaderboard/"):
        if error := api.wait_for_job(run["job"]):
            raise RelatumError(f"Scoring {run['name']} failed: {error}")
    own = {run["name"]: run for run in api.get(f"benchmarks/{benchmark}/leaderboard/")}
    ranked = {
        row["measure"]: row for row in api.get(f"benchmarks/{benchmark}/ranking/")["standings"]
    }
    return [
        {
            "measure": name,
            **{key: run[key] for key in ("spearman", "spearman_ci", "pairs_scored")},
            "shared_spearman": ranked[name]["spearman"] if name in ranked else None,
            "groups": "".join(ranked[name]["groups"]) if name in ranked else "",
        }
        for name, run in own.items()
    ]
