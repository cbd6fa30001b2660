"""How much of a campaign of 520 x 5 its 52 places fill when raters skip, on a real server.

The simulated raters skip 3% of all pairs at random. Nine in ten also skip any pair with one of the
13 hard words, a twentieth of the vocabulary.
"""

import tempfile
from pathlib import Path

import numpy as np

from relatum_site.demo.client import ApiError, Client
from tests.site import LiveSite, running

WORDS, HARD, PLACES, MOST_RATERS = 260, 13, 52, 120


def visit(site: LiveSite, code: str, number: int, rng: np.random.Generator) -> int:
    """Return how many pairs the rater skipped."""
    joined = Client(site.url).post("join/", code=code, participant=f"simulated-{number}")
    rater, items, skips = Client(site.url, joined["token"]), joined["items"], 0
    unknown = {f"w{n}" for n in range(HARD) if rng.random() < 0.9}
    while items:
        for item in items:
            is_skip = rng.random() < 0.03 or not unknown.isdisjoint((item["word1"], item["word2"]))
            rater.post("ratings/", item=item["id"], **({"skip": True} if is_skip else {"value": 5}))
            skips += is_skip
        items = [item for item in rater.post("replace-skips/")["items"] if "value" not in item]
    rater.post("finish/")
    return skips


def report(site: LiveSite, title: str, **settings: object) -> None:
    rng, skips = np.random.default_rng(0), []
    ring = [f"w{n}" for n in rng.permutation(WORDS)]
    pairs = [(word, ring[at - step]) for at, word in enumerate(ring) for step in (1, 2)]
    campaign = site.open_campaign(pairs, ratings_per_pair=5, simulated=True, **settings)
    print(title)

    def show(when: str) -> None:
        progress = site.api.get(f"campaigns/{campaign['id']}/progress/")
        ratings = f"{progress['counted']:,} of {progress['target']:,} ratings"
        print(f"  {when}{len(skips)} raters: {ratings}, {np.mean(skips):.1f} skips a rater")

    for number in range(1, MOST_RATERS + 1):
        try:
            skips.append(visit(site, campaign["code"], number, rng))
        except ApiError as error:
            return show(f"{error.code} after ")
        if number in (PLACES, MOST_RATERS):
            show("not full after ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as live:
        live.create_admin()
        report(live, "Skips made up for, and five retire a pair", replace_skips=True, max_skips=5)
        report(live, "Neither")
