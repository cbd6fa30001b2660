"""What is deleted leaves the disk of a running site."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from relatum_site.demo.client import Client, wait_for
from tests.site import serving

COMMENT = "I am the only beekeeper in my village"


@pytest.mark.parametrize("how", ["withdrawal", "deleting the project"])
def test_a_comment_leaves_every_file_once_no_reader_needs_it(alone, how):
    folder = Path(alone["RELATUM_DATA_DIR"])

    def holders():
        files = folder.glob("relatum.sqlite3*")
        return [file.name for file in files if COMMENT.encode() in file.read_bytes()]

    with serving(alone) as site:
        site.create_admin()
        campaign = site.open_campaign(1, ask_comment=True, ratings_per_pair=2)
        joined = Client(site.url).post("join/", code=campaign["code"], participant="someone")
        rater = Client(site.url, joined["token"])
        rater.post("ratings/", item=joined["items"][0]["id"], value=5)
        rater.post("finish/", comment=COMMENT)
        site.api.post(f"campaigns/{campaign['id']}/close/")
        assert holders()

        with closing(sqlite3.connect(folder / "relatum.sqlite3")) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM annotate_rater;")
            if how == "withdrawal":
                rater.post("withdraw/")
            else:
                site.api._request("DELETE", f"projects/{campaign['project']}/")
            assert reader.execute("SELECT comment FROM annotate_rater").fetchall() == [(COMMENT,)]
            assert site.api.post("projects/", name="Writing goes on")["id"]
        wait_for(lambda: not holders(), seconds=60)
