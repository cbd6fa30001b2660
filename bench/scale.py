"""What joining and rating cost with a million stored ratings, against a thousand.

    python -m bench.scale

Two real sites each have one campaign of 1,000 pairs, and all the ratings are in it. Raters visit
them in turn, so that both meet the same machine. Set `DATABASE_URL` to measure PostgreSQL.
"""

import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from relatum_site.demo.client import Client
from tests.site import LiveSite, command, own_site, running

PAIRS, SIZES, VISITS = 1000, (1000, 1_000_000), 60
STOCK = """
from annotate.models import Campaign
from tests.stock import stock_with_ratings
stock_with_ratings(Campaign.objects.get(), {})
"""


def stocked(site: LiveSite, size: int) -> str:
    site.create_admin()
    campaign = site.open_campaign(PAIRS, ratings_per_pair=size // PAIRS + 10, simulated=True)
    done = command("shell", "-c", STOCK.format(size), environment=site.environment, timeout=900)
    if done.returncode:
        sys.exit(done.stderr)
    return campaign["code"]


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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        sites = [stack.enter_context(running(Path(folder, str(size)))) for size in SIZES]
        codes = list(map(stocked, sites, SIZES))
        few, many = times = [defaultdict(list), defaultdict(list)]
        for who in range(VISITS):
            for site, code, seconds in zip(sites, codes, times, strict=True):
                visit(site.url, code, who, seconds)
        for step in few:
            a, b = median(few[step]) * 1000, median(many[step]) * 1000
            print(
                f"{step}: {a:.1f} ms with a thousand, {b:.1f} ms with a million: {b / a:.2f} times"
            )

        archive, start = Path(folder, "site.zip"), time.perf_counter()
        sites[1].json("backup", archive)
        print(f"backup: {time.perf_counter() - start:.0f} s, {archive.stat().st_size / 1e6:.0f} MB")
        with own_site(Path(folder, "restored")) as empty:
            start = time.perf_counter()
            command("restore", archive, environment=empty, timeout=1800).check_returncode()
            print(f"restore: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
