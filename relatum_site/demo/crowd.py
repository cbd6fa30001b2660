"""Simulated raters, who use the same routes as people's browsers."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from relatum.judgments.ratings.simulate import SimulatedRater
from relatum.words import WordPair
from relatum_site.demo.client import ApiError, Client

_AT_ONCE = 4


def rate_until_full(
    url: str,
    code: str,
    truth: Mapping[tuple[str, str], float],
    *,
    seed: int,
    progress: Callable[[int], None],
) -> None:
    """Let raters join in turn, and rate side by side, until the campaign has no pairs left."""

    def work(batch: dict, rater: SimulatedRater) -> int:
        client = Client(url, batch["token"])
        for item in batch["items"]:
            value = rater.rate(truth[WordPair(item["word1"], item["word2"]).key])
            client.post("ratings/", item=item["id"], value=value)
        client.post("finish/")
        return len(batch["items"])

    joined = rated = 0
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        while True:
            wave = []
            for _ in range(_AT_ONCE):
                joined += 1
                if batch := _join(url, code, f"simulated-{joined:03}"):
                    wave.append(pool.submit(work, batch, SimulatedRater.draw([seed, joined])))
            if not wave:
                return
            rated += sum(future.result() for future in wave)
            progress(rated)


def _join(url: str, code: str, participant: str) -> dict | None:
    try:
        return Client(url).post("join/", code=code, participant=participant)
    except ApiError as error:
        if error.code in ("full", "held"):
            return None
        raise
