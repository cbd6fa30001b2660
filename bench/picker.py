"""Time the vocabulary picker on a real server. Argument: a large folksonomy."""

import sys
import tempfile
from pathlib import Path

from bench.dashboard import timed
from relatum_site.demo.client import wait_for
from tests.site import LiveSite, running

QUERIES = ("", "q=ag1", "sort=maturity&top=10000", "show=clean&top=10000", "show=wordnet&top=10000")


def main(site: LiveSite, file: str) -> None:
    site.create_admin()
    project = site.api.post("projects/", name="Large")["id"]
    source = site.json("source", "add", "folksonomy", file, "--project", project)["id"]
    wait_for(lambda: site.api.get("measures/")["count"] == 6, seconds=60)  # With WordNet's two.
    vocabulary = site.api.post("vocabularies/", source=source)["id"]
    for query in QUERIES:
        print(f"{query or 'The first page'}: {timed(site, f'/vocabularies/{vocabulary}/?{query}')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as live:
        main(live, sys.argv[1])
