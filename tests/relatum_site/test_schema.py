"""Schemathesis sends what our own OpenAPI schema allows, and what it does not.

`RELATUM_TEST_EXAMPLES` raises the number of requests for each operation.
"""

import os
import re
from collections import Counter
from contextlib import suppress
from unittest import SkipTest

import pytest
import requests
import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from annotate.models import Order, ProlificStudy
from tests.everything import fill_project
from tests.messages import says
from tests.study import Person, draft_campaign, open_campaign

EXAMPLES = int(os.environ.get("RELATUM_TEST_EXAMPLES", "4"))
REFERENCES = {"project": "projects", "upload": "uploads", "source": "sources"}
REFERENCES |= {"pair_set": "pair-sets", "vocabulary": "vocabularies", "campaign": "campaigns"}
REFERENCES |= {"benchmark": "benchmarks", "counts": "sources", "names_upload": "uploads"}


@pytest.mark.full
def test_no_request_gives_a_server_error(toy_team):
    fill_project(toy_team)
    campaign = open_campaign(toy_team.project)
    rater, api = Person(campaign, "rater"), toy_team.api("owner")
    study = ProlificStudy.objects.create(
        campaign=draft_campaign(toy_team.project, recruiter="prolific")
    )
    Order.objects.create(project=toy_team.project, study=study, kind="bonus")
    document = api.get("schema/")
    lists = {path.split("/")[3] for path in document["paths"] if "{id}" in path}
    ids = {name: [row["id"] for row in api.get(f"{name}/")["results"]] for name in lists}
    # Most made-up ids would end at a 404, so real ones take their place.
    real = {field: ids[name] for field, name in REFERENCES.items()}
    real |= {"code": [campaign.code], "item": [item["id"] for item in rater.items]}
    real |= {"ids": [[rater.rater.id]], "id": [rater.rater.id]}
    statuses, faults = Counter(), {}

    def fuzz(operation, mode):
        is_raters = operation.definition.raw.get("tags") == ["rater"]
        client = (rater.api if is_raters else api).client
        client.raise_request_exception = False

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 99))
        def send(case, pick):
            if "id" in case.path_parameters:
                known = ids[operation.path.split("/")[3]]
                case.path_parameters["id"] = known[pick % len(known)]
            if isinstance(case.body, dict) and pick % 5 != 4:
                for field in real.keys() & case.body.keys():
                    case.body[field] = real[field][pick % len(real[field])]
            sent = requests.Request(
                **case.as_transport_kwargs(base_url="http://testserver")
            ).prepare()
            with transaction.atomic():
                response = client.generic(
                    sent.method, sent.path_url, sent.body or b"", sent.headers.get("Content-Type")
                )
                transaction.set_rollback(True)
            statuses[response.status_code] += 1
            if response.status_code >= 500:
                faults[operation.label] = (response.exc_info[1], sent.path_url, sent.body)

        with suppress(Unsatisfiable, SkipTest):  # Not every operation can be called wrongly.
            send()

    operations = [one.ok() for one in schemathesis.openapi.from_dict(document).get_all_operations()]
    for operation in operations:
        for mode in schemathesis.GenerationMode:
            fuzz(operation, mode)
    print(f"{statuses.total():,} requests to {len(operations)} operations")
    assert faults == {}
    assert statuses[200] > len(operations) and statuses[400] > len(operations)


@pytest.mark.parametrize("odd", ["a\0", "a\ud800", {"a": 1}, True])
def test_an_id_that_no_database_could_hold_is_refused(team, odd):
    response = team.api("editor").request("post", "vocabularies/", source=odd)
    assert says(response, "does_not_exist", "source")


def test_a_nul_in_a_pages_field_is_refused(team):
    campaign = open_campaign(team.project)
    fields = {"decision": "excluded", "rater": "a\0"}
    response = team.client("editor").post(f"/campaigns/{campaign.id}/raters/", fields)
    assert response.status_code == 400 and re.search("NUL|notice error.*status", response.text)
