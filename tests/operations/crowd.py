"""Raters who, like the page, send each request until it is acknowledged, and then never again."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException

from relatum_site.demo.client import ApiError, Client, wait_for

RATERS, PAIRS = 10, 60


class Crowd:
    def __init__(self, site, *, pause=0):
        self.site, self.pause = site, pause
        self.campaign = site.open_campaign(
            PAIRS, ratings_per_pair=RATERS + 1, pairs_per_rater=PAIRS, simulated=True
        )
        self.acknowledged, self.failures = [], Counter()
        self.may_finish, self.deadline = threading.Event(), time.monotonic() + 180

    def send(self, path, token=None, **fields):
        while time.monotonic() < self.deadline:
            try:
                return Client(self.site.url, token).post(path, **fields)
            except ApiError as error:
                assert error.status >= 500, error
                self.failures[error.status] += 1
            except (OSError, HTTPException):
                self.failures["no answer"] += 1
            time.sleep(0.2)
        raise TimeoutError(path)

    def rate(self, who):
        name = f"rater-{who}"
        batch = self.send("join/", code=self.campaign["code"], participant=name, secret=name * 4)
        for at, item in enumerate(batch["items"]):
            if at == PAIRS - 1:
                self.may_finish.wait(180)
            time.sleep(self.pause)
            value = (who + item["id"]) % 11
            self.send("ratings/", batch["token"], item=item["id"], value=value)
            self.acknowledged.append((*sorted((item["word1"], item["word2"])), value))
        return name, self.send("finish/", batch["token"])["code"]

    @contextmanager
    def at_work(self):
        """The block starts in the thick of it. Afterwards, all finish."""
        with ThreadPoolExecutor(RATERS) as pool:
            work = pool.map(self.rate, range(RATERS))
            try:
                wait_for(lambda: len(self.acknowledged) > 10, seconds=60)
                yield
            except BaseException:
                self.deadline = 0
                raise
            finally:
                self.may_finish.set()
            self.codes = dict(work)

    def assert_nothing_lost_or_doubled(self, *, others=()):
        """`others` are the ratings of anybody else who took part."""
        path = f"campaigns/{self.campaign['id']}/"
        lines = self.site.page(f"/api/v1/{path}answers/csv/").splitlines()
        header, *rows = (line.split(",") for line in lines if not line.startswith("#"))
        stored = [dict(zip(header, row, strict=True)) for row in rows]
        assert len(self.acknowledged) == RATERS * PAIRS
        assert {row["status"] for row in stored} == {"counted"}
        assert Counter((row["word1"], row["word2"], float(row["rating"])) for row in stored) == (
            Counter([*self.acknowledged, *others])
        )
        paid = {
            p["participant"]: p["code"] for p in self.site.api.get(path + "payments/")["results"]
        }
        assert self.codes.items() <= paid.items()
        assert len(paid) == RATERS + bool(others)
