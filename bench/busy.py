"""How long a rating takes while researchers and visitors do heavy things, on loopback.

    python -m bench.busy [PART_OF_A_NAME ...]

Five raters each send five ratings a second throughout, and join afresh after every batch. The first
line is the site with nothing else to do. Set `DATABASE_URL` to measure PostgreSQL.
"""

import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import numpy as np

from bench import stocked, synthetic
from relatum.files.input_file import InputFile
from relatum_site.demo.client import Client
from tests.site import LiveSite, running

RATERS, GAP_SECONDS, LEAST_SECONDS = 5, 0.2, 8
PAIRS, EACH = 10_000, 20
_people = count()


@contextmanager
def repeating(*steps: Callable[[threading.Event], object]) -> Iterator[None]:
    """Run each step again and again, on a thread of its own, while the block lasts."""
    ended = threading.Event()

    def repeat(step: Callable[[threading.Event], object]) -> None:
        while not ended.is_set():
            step(ended)

    with ThreadPoolExecutor(max(len(steps), 1)) as pool:
        running_steps = [pool.submit(repeat, step) for step in steps]
        try:
            yield
        finally:
            ended.set()
    for step in running_steps:
        step.result()


def measure(site: LiveSite, code: str, name: str, work: Callable[[], object]) -> None:
    if sys.argv[1:] and name != "nothing else" and not any(part in name for part in sys.argv[1:]):
        return
    ratings, joins = [], []

    def timed(into: list[float], client: Client, path: str, **fields: object) -> Any:
        start = time.perf_counter()
        answer = client.post(path, **fields)
        into.append(time.perf_counter() - start)
        return answer

    def rate(ended: threading.Event) -> None:
        batch = timed(joins, Client(site.url), "join/", code=code, participant=f"p{next(_people)}")
        client = Client(site.url, batch["token"])
        for item in batch["items"]:
            timed(ratings, client, "ratings/", item=item["id"], value=item["id"] % 11)
            if ended.wait(np.random.default_rng().uniform(0, 2 * GAP_SECONDS)):
                return
        client.post("finish/")

    with repeating(*[rate] * RATERS):
        start = time.perf_counter()
        work()
        took = time.perf_counter() - start
    print(
        f"{name} ({took:.1f} s): p95 {np.percentile(ratings, 95):.2f} s, worst "
        f"{max(ratings):.2f} s of {len(ratings):,} ratings; worst join {max(joins):.2f} s",
        flush=True,
    )


def again(step: Callable[[], object]) -> Callable[[], None]:
    """Repeat a short step for long enough to give a p95."""

    def work() -> None:
        until = time.monotonic() + LEAST_SECONDS
        while time.monotonic() < until:
            step()

    return work


def dashboard(site: LiveSite, campaign: str) -> Callable[[threading.Event], None]:
    """As a browser that keeps it open, with every chart unfolded."""
    loaded = set()

    def look(ended: threading.Event) -> None:
        charts = set(stocked.charts_on(site.page(f"/campaigns/{campaign}/agreement/")))
        for chart in charts - loaded:
            site.page(chart)
        loaded.update(charts)
        ended.wait(3)

    return look


def public_page(site: LiveSite) -> Callable[[], object]:
    project = site.api.post("projects/", name="Public")["id"]
    stocked.add_measures(site, project, pairs=3000, count=25)
    stocked.import_ratings(site, project, stocked.ratings_file(3000, 5))
    benchmark = stocked.verdict(site, project)
    site.api.post(f"benchmarks/{benchmark}/publish/")

    def visit(_: int) -> None:
        with build_opener(ProxyHandler({})).open(f"{site.url}/public/{benchmark}/") as response:
            response.read()

    def ten_visits() -> None:
        with ThreadPoolExecutor(10) as pool:
            list(pool.map(visit, range(10)))

    return ten_visits


def main(site: LiveSite) -> None:
    site.create_admin()
    large = stocked.stocked_campaign(site, PAIRS, EACH)
    small = site.open_campaign(200, ratings_per_pair=1000, simulated=True)
    project, route = site.api.post("projects/", name="Imports")["id"], f"campaigns/{large['id']}"
    ratings, ten_visits = stocked.ratings_file(PAIRS, EACH), public_page(site)
    tags = InputFile.from_bytes("tags.tsv", "".join(synthetic.lines()).encode())
    watchers = [dashboard(site, large["id"]) for _ in range(2)]

    def watched(work: Callable[[], object]) -> Callable[[], None]:
        def both() -> None:
            with repeating(*watchers):
                work()

        return both

    def import_tags() -> None:
        source = site.api.post("sources/", upload=site.api.upload(project, tags), name="Tags")
        if error := site.api.wait_for_job(source["job"]):
            sys.exit(error)

    def raters_pages() -> None:
        stocked.finished_page(site, f"/{route}/raters/")
        stocked.finished_page(site, f"/raters/{rater}/")

    rater = site.api.get(f"{route}/raters/?limit=1")["results"][0]["id"]
    in_large: dict[str, Callable[[], object]] = {
        "nothing else": lambda: time.sleep(LEAST_SECONDS),
        "ten visitors open a public page": again(ten_visits),
        "two dashboards watch": watched(lambda: time.sleep(30)),
        "ratings are imported, with two dashboards": watched(
            lambda: stocked.import_ratings(site, project, ratings)
        ),
        "the raters page and a rater's page": again(raters_pages),
    }
    in_small: dict[str, Callable[[], object]] = {
        "answers.csv": lambda: stocked.call(site, "GET", f"{route}/answers/csv/"),
        "answers.xlsx": lambda: stocked.call(site, "GET", f"{route}/answers/xlsx/"),
        "the campaign is closed": lambda: stocked.call(
            site, "POST", f"{route}/close/", b'{"wait": false}', "application/json"
        ),
        "a rater withdraws": lambda: site.api.post(f"{route}/withdraw/", id=rater),
        "its project is deleted": lambda: (
            stocked.call(site, "DELETE", f"projects/{large['project']}/"),
            time.sleep(20),
        ),
        "a folksonomy is imported": import_tags,
    }
    for campaign, cases in ((large, in_large), (small, in_small)):
        for name, work in cases.items():
            measure(site, campaign["code"], name, work)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as live:
        main(live)
