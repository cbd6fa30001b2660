"""Large simulated studies on a real `relatum serve`, for the benchmarks that need one."""

import html
import os
import re
import sys
import time
from pathlib import Path
from typing import Any
from urllib.request import Request

import numpy as np

from relatum.files.input_file import InputFile
from relatum_site.demo.client import wait_for
from tests.site import LiveSite, command

BATCH = 50
_STOCK = """
from annotate.models import Campaign
from tests.stock import stock_sparsely
stock_sparsely(Campaign.objects.get(pk="{}"), each={})
"""


def word_pairs(count: int) -> list[tuple[str, str]]:
    return [(f"a{at % 997}", f"b{at // 997}") for at in range(count)]


def truth(count: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(0, 10, count)


def ratings_file(pairs: int, each: int) -> bytes:
    """Each simulated rater has one batch."""
    rng, words, scores = np.random.default_rng(1), word_pairs(pairs), truth(pairs)
    shown = np.concatenate([rng.permutation(pairs) for _ in range(each)])
    values = np.clip(np.rint(scores[shown] + rng.normal(0, 1.5, len(shown))), 0, 10).astype(int)
    rows = (
        f"r{at // BATCH},{words[pair][0]},{words[pair][1]},{value},true\n"
        for at, (pair, value) in enumerate(zip(shown, values, strict=True))
    )
    return ("rater,word1,word2,rating,simulated\n" + "".join(rows)).encode()


def stocked_campaign(site: LiveSite, pairs: int, each: int) -> dict[str, Any]:
    """An open campaign in which each pair has `each` ratings, and needs two more."""
    settings = {"ratings_per_pair": each + 2, "simulated": True, "reward": "1"}
    campaign = site.open_campaign(word_pairs(pairs), **settings)
    script = _STOCK.format(campaign["id"], each)
    done = command("shell", "-c", script, environment=site.environment, timeout=900)
    if done.returncode:
        sys.exit(done.stderr)
    return campaign


def add_measures(site: LiveSite, project: str, *, pairs: int, count: int) -> None:
    """Files of simulated scores, from good to poor."""
    rng, words = np.random.default_rng(2), word_pairs(pairs)
    for number in range(count):
        scores = truth(pairs) + rng.normal(0, 2 + number / 8, pairs)
        rows = (f"{a},{b},{x:.4f}\n" for (a, b), x in zip(words, scores, strict=True))
        content = ("word1,word2,score\n" + "".join(rows)).encode()
        upload = site.api.upload(project, InputFile.from_bytes(f"m{number}.csv", content))
        source = site.api.post("sources/", upload=upload, kind="scores", name=f"m{number}")
        if source["job"] and (error := site.api.wait_for_job(source["job"])):
            sys.exit(error)


def verdict(site: LiveSite, project: str) -> str:
    """Wait for the newest benchmark's verdict, and return that benchmark's id."""
    listed = wait_for(lambda: site.api.get(f"benchmarks/?project={project}")["results"])
    while site.api.get(f"benchmarks/{listed[0]['id']}/verdict/")["waiting"]:
        time.sleep(1)
    return listed[0]["id"]


def call(site: LiveSite, method: str, path: str, body: bytes = b"", kind: str = "") -> bytes:
    """An API request that may take minutes."""
    headers = {"Authorization": f"Bearer {site.api.token}"} | (
        {"Content-Type": kind} if kind else {}
    )
    request = Request(f"{site.url}/api/v1/{path}", body or None, headers, method=method)
    with site.browser.open(request, timeout=900) as response:
        return response.read()


def import_ratings(site: LiveSite, project: str, content: bytes) -> bytes:
    part = "--edge\r\nContent-Disposition: form-data; name="
    head = f'{part}project\r\n\r\n{project}\r\n{part}file; filename="ratings.csv"\r\n\r\n'
    body = head.encode() + content + b"\r\n--edge--\r\n"
    return call(site, "POST", "campaigns/import/", body, "multipart/form-data; boundary=edge")


def finished_page(site: LiveSite, path: str) -> tuple[str, list[float]]:
    """Load a page until it shows its result. Return it, and the seconds of every load."""
    seconds = []
    while True:
        start = time.perf_counter()
        text = site.page(path)
        seconds.append(time.perf_counter() - start)
        if 'data-code="pending"' not in text:
            return text, seconds
        time.sleep(2)


def charts_on(page: str) -> list[str]:
    return [html.unescape(found) for found in re.findall(r'<img src="([^"]+screen=[^"]*)', page)]


def memory_of(site: LiveSite) -> dict[int, float]:
    """The resident megabytes of each of the site's processes, on Linux."""
    size = os.sysconf("SC_PAGE_SIZE") / 1e6
    statuses = {pid: Path(f"/proc/{pid}/statm") for pid, _, _ in site.processes()}
    return {pid: int(path.read_text().split()[1]) * size for pid, path in statuses.items()}
