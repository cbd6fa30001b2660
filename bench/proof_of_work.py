"""What a proof of work costs a rater's browser, and a script that takes every place.

    python -m bench.proof_of_work

It runs against a `relatum serve` of its own, on loopback, and needs Chromium on `PATH`.
"""

import base64
import json
import os
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.browser.conftest import QUIET
from tests.proofs import solved
from tests.site import LiveSite, running

PLACES, CHALLENGES = 51, 6
SOLVER = "/static/vendor/altcha/scrypt.js"
IN_WORKER = """async (challenge) => {
  const { solve } = await import("/static/js/proof.js");
  return solve(challenge);
}"""
# Chromium throttles only a page's main thread, so the same solver runs there.
ON_MAIN_THREAD = """(challenge) => new Promise((resolve) => {
  addEventListener("message", ({ data }) => data.derivedKey
    && resolve(btoa(JSON.stringify({ challenge, solution: data }))));
  postMessage({ type: "work", challenge, timeout: 0 });
})"""


def join(site: LiveSite, code: str, participant: str, **more: str) -> Any:
    connection = HTTPConnection(urlsplit(site.url).netloc, timeout=60)
    body = json.dumps({"code": code, "participant": participant, **more})
    connection.request("POST", "/api/v1/join/", body, {"Content-Type": "application/json"})
    with connection.getresponse() as response:
        return json.load(response)


def take_every_place(site: LiveSite, *, proof_of_work: bool, threads: int) -> None:
    """Python's scrypt is OpenSSL's, and runs on as many cores as there are threads."""
    code = site.open_campaign(50, ratings_per_pair=PLACES, proof_of_work=proof_of_work)["code"]

    def take(number: int) -> bool:
        reply = join(site, code, f"p{number}")
        if "challenge" in reply:
            reply = join(site, code, f"p{number}", proof=solved(reply["challenge"]))
        return "token" in reply

    start, computing = time.perf_counter(), time.process_time()
    with ThreadPoolExecutor(threads) as pool:
        taken = sum(pool.map(take, range(PLACES)))
    seconds, computing = time.perf_counter() - start, time.process_time() - computing
    print(
        f"Script, proof of work {'on' if proof_of_work else 'off'}, {threads} at a time: "
        f"{taken} places in {seconds:.1f} s ({computing:.1f} s of its processor time)"
    )


def tries_for(proof: str) -> int:
    return json.loads(base64.b64decode(proof))["solution"]["counter"] + 1


def time_browser(site: LiveSite) -> None:
    """Each way solves the same challenges, and the server must accept the last way's proofs."""
    code = site.open_campaign(1, ratings_per_pair=CHALLENGES, proof_of_work=True)["code"]
    start = time.perf_counter()
    challenges = [join(site, code, "nobody")["challenge"] for _ in range(CHALLENGES)]
    print(f"A refusal with a challenge: {(time.perf_counter() - start) / CHALLENGES:.3f} s")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
    ):
        page = browser.new_page()
        page.goto(site.url + SOLVER)  # Like the worker, it has no content security policy.
        page.add_script_tag(url=SOLVER)
        session = page.context.new_cdp_session(page)
        for name, script, slowdown in [
            ("OpenSSL", None, 1),
            ("Chromium", IN_WORKER, 1),
            ("Chromium, throttled 4 times", ON_MAIN_THREAD, 4),
            ("Chromium, throttled 6 times", ON_MAIN_THREAD, 6),
        ]:
            session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
            start = time.perf_counter()
            proofs = [page.evaluate(script, one) if script else solved(one) for one in challenges]
            seconds, tries = time.perf_counter() - start, sum(map(tries_for, proofs))
            print(f"{name}: {tries} tries in {seconds:.1f} s, {seconds / tries * 1000:.1f} ms each")
    admitted = [join(site, code, f"p{at}", proof=proof) for at, proof in enumerate(proofs)]
    assert all("token" in reply for reply in admitted)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as site:
        site.create_admin()
        for proof_of_work in (False, True):
            for threads in (1, 2):
                take_every_place(site, proof_of_work=proof_of_work, threads=threads)
        time_browser(site)
    print(f"Load average over the last five minutes: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
