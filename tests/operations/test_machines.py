"""Two web servers and two workers that share no folder."""

import io
import os
import random
import re
import subprocess
from contextlib import ExitStack
from itertools import cycle

import pytest

from projects.storage.bucket import RangeReader
from relatum.sources.folksonomy.sample import BOT, sample_folksonomy
from relatum_site.demo.client import Client, wait_for
from relatum_site.demo.study import Data, run_study
from tests.data import file_of, real
from tests.messages import raising
from tests.operations.servers import seaweedfs
from tests.site import COMMAND, LiveSite, command, serving, started
from tests.study import FOLKSONOMY


class Balanced(Client):
    """Each request goes to the other server."""

    def __init__(self, urls, token):
        object.__setattr__(self, "urls", cycle(urls))
        object.__setattr__(self, "token", token)

    url = property(lambda self: next(self.urls))


def test_the_main_job_on_postgresql_redis_and_s3(alone, postgresql, redis, tmp_path):
    with ExitStack() as stack:
        s3 = stack.enter_context(seaweedfs(tmp_path / "s3"))
        shared = alone | s3.environment | {"RELATUM_SECRET_KEY": "one key for all " * 4}
        shared |= {"DATABASE_URL": postgresql.url, "CELERY_BROKER_URL": redis.url}

        def machine(name):
            (folder := tmp_path / name).mkdir(exist_ok=True)
            wordnet = {"NLTK_DATA": str(real("nltk_data"))} if "web" not in name else {}
            own = dict.fromkeys(("RELATUM_DATA_DIR", "HOME", "TMPDIR"), str(folder))
            return shared | own | wordnet

        def run(name, *arguments):
            options = {"env": machine(name), "stdout": subprocess.PIPE, "text": True}
            return stack.enter_context(started(*COMMAND, *arguments, **options))

        # They start together, on an empty database, and one of them migrates it.
        webs = [run(f"web-{n}", "web", "--port=0", "--processes=1") for n in (1, 2)]
        run("worker-1", "worker", "--concurrency=1")
        run("worker-2", "worker", "--queue=quick")
        run("sweep", "sweep")
        urls = [re.search(r"http://[\d.:]+", web.stdout.readline())[0] for web in webs]
        site = LiveSite(webs[0], machine("web-1"), urls[0])
        link = command("setup-link", environment=site.environment).stdout
        site.setup_link = urls[0] + re.search(r"/setup/\w+/", link)[0]
        site.create_admin()
        api = Balanced(urls, site.api.token)

        sample = file_of(sample_folksonomy(), "sample.tsv")
        outcome = run_study(
            api, Data("Sample", sample, bots=[BOT], is_sample=True), seed=0, say=print
        )
        assert (outcome.ratings, len(outcome.leaderboard)) == (2600, 6)
        assert all(row["spearman"] > 0 for row in outcome.leaderboard)
        project = api.get("projects/")["results"][0]["id"]
        vectors = api.upload(project, file_of(real("vectors/glove50_4k.txt").read_bytes()))
        assert not api.wait_for_job(api.post("sources/", upload=vectors, kind="vectors")["job"])
        measure = api.get("measures/")["results"][-1]["id"]
        for site.url in urls:  # The session made on one server holds on the other.
            assert "Demo: Sample" in site.page(outcome.path)
            assert api.get(f"measures/{measure}/score/?word1=the&word2=of")["score"] > 0.5
            assert site.page("/readyz")
        assert not list(tmp_path.glob("*/files/*"))

        # From the bucket to a laptop's folder, and back.
        saved = site.json("backup", tmp_path / "site.zip")
        assert saved["files"] == len(s3.keys()) == 5
        assert command("restore", tmp_path / "site.zip", environment=alone).returncode == 0
        assert len([p for p in (tmp_path / "data/files").rglob("*") if p.is_file()]) == 5

        api._request("DELETE", f"projects/{project}/")
        assert [key.rpartition("-")[0] for key in s3.keys()] == ["site/shared/wordnet"]  # noqa: SIM118
        back = machine("other") | {"RELATUM_STORAGE_URL": "s3://relatum/other", "DATABASE_URL": ""}
        assert command("restore", tmp_path / "site.zip", environment=back).returncode == 0
        assert len(s3.keys()) == 6

        s3.kill()
        with raising("no_storage"):
            api.upload(api.post("projects/", name="Later")["id"], sample)


def test_long_imports_hold_up_neither_scoring_nor_the_sweep(alone, tmp_path):
    with serving(alone) as site:
        site.create_admin()
        api, campaign = site.api, site.open_campaign([("cat", "dog")], ratings_per_pair=1)
        project = campaign["project"]
        source = api.post("sources/", upload=api.upload(project, file_of(FOLKSONOMY)))
        assert api.wait_for_job(source["job"]) is None

        imports = []
        for _ in range(5):
            upload = api.upload(project, file_of("cat 1 0\n"))
            stored = tmp_path / f"data/files/projects/{project}/uploads/{upload}"
            stored.unlink()
            os.mkfifo(stored)  # Reading it never ends.
            imports.append(api.post("sources/", upload=upload, kind="vectors")["job"]["id"])

        def states():
            return sorted(api.get(f"jobs/{job}/")["state"] for job in imports)

        stuck = ["queued"] * 3 + ["running"] * 2
        wait_for(lambda: states() == stuck, seconds=60)
        batch = Client(site.url).post("join/", code=campaign["code"], participant="p")
        Client(site.url, batch["token"]).post("ratings/", item=batch["items"][0]["id"], value=8)
        Client(site.url, batch["token"]).post("finish/")
        (frozen,) = wait_for(lambda: api.get("benchmarks/")["results"], seconds=60)
        runs = f"benchmarks/{frozen['id']}/leaderboard/"
        wait_for(lambda: {run["job"]["state"] for run in api.get(runs)} == {"done"}, seconds=60)
        assert states() == stuck


@pytest.mark.parametrize("seed", range(5))
def test_a_file_in_a_bucket_reads_like_any_other_and_only_in_part(seed):
    rng, fetched = random.Random(seed), []
    content = rng.randbytes(rng.choice([0, 10, 3_000_000]) if seed else 3_000_000)

    def fetch(start, end):
        assert 0 <= start < end <= len(content)
        fetched.append(end - start)
        return content[start:end]

    ours, plain = io.BufferedReader(RangeReader(fetch, len(content))), io.BytesIO(content)
    assert ours.read(5) == plain.read(5)
    assert sum(fetched) < 100_000
    assert ours.read() == plain.read()
    assert len(fetched) <= 4
    for _ in range(100):
        place, size = rng.randrange(len(content) + 5), rng.choice([1, 200, 100_000])
        assert (ours.seek(place), ours.read(size)) == (plain.seek(place), plain.read(size))
    assert ours.seek(0, io.SEEK_END) == len(content)
