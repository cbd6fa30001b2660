"""Time the dashboard of a full campaign of 100 pairs and 26 ratings, on a real server."""

import html
import re
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from relatum_site.demo.client import wait_for
from relatum_site.demo.crowd import rate_until_full
from tests.site import LiveSite, running

LOADS = 20


def timed(site: LiveSite, path: str) -> str:
    times = []
    for _ in range(LOADS):
        start = time.perf_counter()
        site.page(path)
        times.append(time.perf_counter() - start)
    return f"median {statistics.median(times):.3f} s, slowest {max(times):.3f} s"


def main(site: LiveSite) -> None:
    site.create_admin()
    campaign, rng = site.open_campaign(100, simulated=True), np.random.default_rng(0)
    truth = {(f"a{n}", f"b{n}"): rng.uniform(0, 10) for n in range(100)}
    rate_until_full(site.url, campaign["code"], truth, seed=0, progress=lambda done: None)
    wait_for(lambda: site.api.get(f"campaigns/{campaign['id']}/")["status"] == "full", seconds=60)
    page = f"/campaigns/{campaign['id']}/agreement/"
    print(f"The page: {timed(site, page)}")
    for chart, name in re.findall(r'<img src="(/campaigns/\w+/(\w+)[^"]*)', site.page(page)):
        print(f"Its {name} chart: {timed(site, html.unescape(chart))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as live:
        main(live)
