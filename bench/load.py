"""A launch rush on the rater routes of a real `relatum serve`, on loopback.

    python -m bench.load [--rush] [CEILING.py]

Each round is followed by one on `bench/bare.py`, or on another ceiling that works as it does.
`--rush` leaves out the slow arrival of a thousand raters.
Set `DATABASE_URL` to measure PostgreSQL.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from tests.site import LiveSite, running

RATERS, RATINGS_EACH, ROUNDS = 100, 50, 7
ARRIVALS, ARRIVAL_SECONDS = 1000, 50
MOST_SECONDS = 120


@dataclass
class Load:
    """Its client is bare, because it shares the processors with the server."""

    port: int
    seconds: list[float] = field(default_factory=list)
    answers: Counter[int] = field(default_factory=Counter)

    async def post(self, route: str, token: str = "", **fields: object) -> Any:
        body, start = json.dumps(fields), time.perf_counter()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(
            f"POST /api/v1/{route}/ HTTP/1.0\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head, _, content = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        self.seconds.append(time.perf_counter() - start)
        self.answers[status := int(head[9:12] or 0)] += 1
        return json.loads(content) if status == 200 else None

    def run(self, visitors: list[Any]) -> list[Any]:
        async def together() -> list[Any]:
            return await asyncio.wait_for(asyncio.gather(*visitors), MOST_SECONDS)

        return asyncio.run(together())

    def __str__(self) -> str:
        return f"p95 {np.percentile(self.seconds, 95):.2f} s, statuses {dict(self.answers)}"


def rate(name: str, port: int, batches: list[dict[str, Any]]) -> float:
    load, start = Load(port), time.perf_counter()

    async def rater(batch: dict[str, Any]) -> None:
        for item in batch["items"]:
            await load.post("ratings", batch["token"], item=item["id"], value=item["id"] % 11)

    load.run([rater(batch) for batch in batches])
    speed = load.answers[200] / (time.perf_counter() - start)
    print(f"{name}: {speed:.0f} ratings a second, {load}")
    return speed


def join(site: LiveSite, count: int, *, seconds: float) -> tuple[Load, list[Any]]:
    """There are places for all."""
    pairs = count * RATINGS_EACH // 25
    code = site.open_campaign(pairs, ratings_per_pair=25, simulated=True)["code"]
    load = Load(urlsplit(site.url).port or 0)

    async def arrive(at: int) -> Any:
        await asyncio.sleep(seconds * at / count)
        return await load.post("join", code=code, participant=f"p{at}")

    return load, load.run([arrive(at) for at in range(count)])


@contextmanager
def ceiling(script: Path, folder: str) -> Iterator[int]:
    environment = os.environ | {"BARE_DB": f"{folder}/bare.sqlite", "PYTHONDONTWRITEBYTECODE": "1"}
    subprocess.run([sys.executable, script], env=environment, check=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "gunicorn", f"{script.stem}:application"]
        command += [f"--bind=fd://{listener.fileno()}", f"--pythonpath={script.parent}"]
        command += ["--workers=2", "--threads=4", "--log-level=warning", "--no-control-socket"]
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as server:
            try:
                yield listener.getsockname()[1]
            finally:
                server.terminate()


def main(script: Path, *, only_rush: bool) -> None:
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as site:
        site.create_admin()
        shares = []
        for _ in range(ROUNDS):
            load, batches = join(site, RATERS, seconds=0)
            speed = rate("Relatum", load.port, batches)
            with tempfile.TemporaryDirectory() as bare, ceiling(script, bare) as port:
                warm = Load(port)
                warm.run([warm.post("ratings", item=1, value=1) for _ in range(RATERS)])
                shares.append(speed / rate("Ceiling", port, batches))
        print(f"Of the ceiling: {np.median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})")
        if not only_rush:
            load, _ = join(site, ARRIVALS, seconds=ARRIVAL_SECONDS)
            print(f"{ARRIVALS:,} raters join in {ARRIVAL_SECONDS} s: {load}")


if __name__ == "__main__":
    named = [Path(one) for one in sys.argv[1:] if one != "--rush"]
    main(*named or [Path(__file__).with_name("bare.py")], only_rush="--rush" in sys.argv)
