"""A campaign of 100,000 pairs and a million ratings, beside one of 100 pairs and a thousand.

    python -m bench.scale [--unfrozen | --backup]

Both are on one real site, and are visited in turn. A page's time is the median of three loads once
it shows its result, and the slowest of all loads, which includes those that show progress. Set
`DATABASE_URL` to measure PostgreSQL. `--unfrozen` stops before the campaigns are closed.
"""

import json
import sys
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

from bench import stocked
from bench.busy import repeating
from relatum_site.demo.client import Client
from tests.site import LiveSite, command, own_site, running

SIZES, EACH, MEASURES, VISITS = (100, 100_000), 10, 3, 30
OF_A_CAMPAIGN = (
    *("/projects/{project}/", "/pair-sets/{pair_set}/", "/campaigns/{id}/", "/rate/{code}/"),
    *("/campaigns/{id}/agreement/", "/campaigns/{id}/agreement/?sort=sd&page=2"),
    *("/campaigns/{id}/raters/", "/raters/{rater}/", "/campaigns/{id}/automation/"),
    *("/campaigns/{id}/pay/", "/campaigns/{id}/edit/design/", "/campaigns/{id}/preview/"),
    "/campaigns/",
)
OF_A_BENCHMARK = (
    *("/projects/{project}/", "/benchmarks/{benchmark}/", "/benchmarks/{benchmark}/?page=400"),
    *("/projects/{project}/results/", "/runs/{run}/", "/measures/{measure}/use/"),
    *("/projects/{project}/measures/", "/benchmarks/{benchmark}/share/", "/public/{benchmark}/"),
)


def visit(url: str, code: str, who: int, seconds: dict[str, list[float]]) -> None:
    def timed(step: str, path: str, token: str | None = None, **fields: object) -> Any:
        start = time.perf_counter()
        answer = Client(url, token).post(path, **fields)
        seconds[step].append(time.perf_counter() - start)
        return answer

    batch = timed("join", "join/", code=code, participant=f"p{who}")
    token, (skipped, *rated) = batch["token"], batch["items"]
    timed("skip", "ratings/", token, item=skipped["id"], skip=True)
    for item in rated:
        timed("rate", "ratings/", token, item=item["id"], value=5)
    timed("finish", "finish/", token)


def time_raters(site: LiveSite, campaigns: list[dict[str, Any]]) -> None:
    room = json.dumps({"ratings_per_pair": EACH + VISITS}).encode()
    stocked.call(site, "PATCH", f"campaigns/{campaigns[0]['id']}/", room, "application/json")
    few, many = times = [defaultdict(list), defaultdict(list)]
    for who in range(VISITS):
        for campaign, seconds in zip(campaigns, times, strict=True):
            visit(site.url, campaign["code"], who, seconds)
    for step in few:
        a, b = median(few[step]) * 1000, median(many[step]) * 1000
        print(f"{step}: {a:.1f} ms with a thousand, {b:.1f} ms with a million: {b / a:.2f} times")


def time_pages(site: LiveSite, paths: tuple[str, ...], campaigns: list[dict[str, Any]]) -> None:
    for path in paths:
        found = []
        for campaign in campaigns:
            _, first = stocked.finished_page(site, path.format(**campaign))
            later = [stocked.finished_page(site, path.format(**campaign))[1][0] for _ in range(3)]
            found.append(f"{median(later):.2f} s (slowest {max(first + later):.2f})")
        print(f"{path}: {found[0]} with a thousand, {found[1]} with a million", flush=True)


def time_export(site: LiveSite, campaign: dict[str, Any]) -> None:
    before, peaks = stocked.memory_of(site), defaultdict(float)

    def watch(ended: threading.Event) -> None:
        for pid, size in stocked.memory_of(site).items():
            peaks[pid] = max(peaks[pid], size)
        ended.wait(0.25)

    with repeating(watch):
        start = time.perf_counter()
        rows = stocked.call(site, "GET", f"campaigns/{campaign['id']}/answers/csv/").count(b"\n")
        took = time.perf_counter() - start
    busiest = max(peaks, key=lambda pid: peaks[pid] - before.get(pid, 0))
    grew = f"from {before.get(busiest, 0):.0f} to {peaks[busiest]:.0f} MB"
    print(f"answers.csv, {rows - 1:,} rows: {took:.1f} s, and its process grew {grew}", flush=True)


def publish(site: LiveSite, campaign: dict[str, Any], pairs: int) -> None:
    def timed(name: str, work: Any, *arguments: object) -> Any:
        start = time.perf_counter()
        done = work(site, *arguments)
        print(f"{name}, {pairs:,} pairs: {time.perf_counter() - start:.1f} s", flush=True)
        return done

    stocked.add_measures(site, campaign["project"], pairs=pairs, count=MEASURES)
    timed("closing", stocked.call, "POST", f"campaigns/{campaign['id']}/close/")
    benchmark = timed("scoring and verdict", stocked.verdict, campaign["project"])
    timed("publishing", stocked.call, "POST", f"benchmarks/{benchmark}/publish/")
    best = site.api.get(f"benchmarks/{benchmark}/leaderboard/")[0]
    campaign |= {"benchmark": benchmark, "run": best["id"], "measure": best["measure"]}


def time_backup(site: LiveSite, folder: Path) -> None:
    archive, start = folder / "site.zip", time.perf_counter()
    site.json("backup", archive)
    print(f"backup: {time.perf_counter() - start:.0f} s, {archive.stat().st_size / 1e6:.0f} MB")
    with own_site(folder / "restored") as empty:
        start = time.perf_counter()
        command("restore", archive, environment=empty, timeout=1800).check_returncode()
        print(f"restore: {time.perf_counter() - start:.0f} s")


def main(site: LiveSite, folder: Path) -> None:
    site.create_admin()
    campaigns = [stocked.stocked_campaign(site, pairs, EACH) for pairs in SIZES]
    time_raters(site, campaigns)
    for campaign in campaigns:
        time_export(site, campaign)
        paid = site.api.get(f"campaigns/{campaign['id']}/payments/?limit=1")
        campaign["rater"] = paid["results"][0]["id"]
    time_pages(site, OF_A_CAMPAIGN, campaigns)
    if "--unfrozen" in sys.argv:
        return
    for campaign, pairs in zip(campaigns, SIZES, strict=True):
        publish(site, campaign, pairs)
    time_pages(site, OF_A_BENCHMARK, campaigns)
    if "--backup" in sys.argv:
        time_backup(site, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, running(Path(temporary)) as live:
        main(live, Path(temporary))
