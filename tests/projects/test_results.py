"""Results are computed once for their inputs, and slow ones never by a request."""

from dataclasses import dataclass, field
from datetime import timedelta
from itertools import pairwise

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from projects import jobs, results
from projects.bulk import in_slices
from projects.errors import Refusal
from projects.models import DeletedFolder, Job, StoredResult
from projects.results import Pending, Stored, forget_results
from projects.stored_files import StoredFile
from projects.visits import Visit, serving
from tests.messages import raising
from tests.study import draft_campaign, sweep, work


@dataclass
class Sum:
    numbers: list = field(default_factory=lambda: [1, 2])
    computed: int = 0
    is_quick: bool = False
    meanwhile: object = None

    def compute(self, subject, factor=1):
        self.computed += 1
        total = factor * sum(self.numbers)
        if self.meanwhile:
            self.meanwhile()
        return total


@pytest.fixture
def subject(project):
    work()
    return draft_campaign(project)


@pytest.fixture
def made(monkeypatch):
    monkeypatch.setattr(results, "_KINDS", dict(results._KINDS))
    made = Sum()
    made.result = Stored(
        "sum", "Adding", made.compute, lambda *_: made.is_quick, lambda *_: made.numbers
    )
    return made


def on_a_page(result, *arguments):
    with serving(visit := Visit(shows_page=True)):
        return result(*arguments), visit.outdated_since


def for_a_download(result, *arguments):
    with serving(Visit(shows_page=False)):
        return result(*arguments)


def test_a_result_is_computed_once_for_its_inputs_and_options(made, subject):
    made.is_quick = True
    assert [on_a_page(made.result, subject) for _ in range(3)] == [(3, None)] * 3
    assert (made.result(subject, 2), made.result(subject), made.computed) == (6, 3, 2)
    made.numbers.append(4)
    assert (on_a_page(made.result, subject), made.computed) == ((7, None), 3)
    assert not Job.objects.exclude(subject="").exists()


def test_a_page_leaves_a_slow_result_to_one_job_and_then_shows_the_last(made, subject):
    for _ in range(10):
        with pytest.raises(Pending):
            on_a_page(made.result, subject)
    assert (made.computed, Job.objects.filter(state="queued").count()) == (0, 1)
    work()
    assert on_a_page(made.result, subject) == (3, None)

    made.numbers.append(4)
    StoredResult.objects.update(seconds=60)
    first = StoredResult.objects.get().as_of
    assert on_a_page(made.result, subject) == (3, first)
    assert not Job.objects.filter(state="queued").exists()  # It took long, and is still young.
    StoredResult.objects.update(as_of=first - timedelta(minutes=5))
    assert on_a_page(made.result, subject)[0] == 3
    work()
    assert (on_a_page(made.result, subject), made.computed) == ((7, None), 2)


def test_a_download_waits_for_a_result_that_is_no_older_than_its_request(made, subject):
    made.meanwhile = lambda: made.numbers.append(10)  # As in a campaign that never rests.
    assert [for_a_download(made.result, subject) for _ in range(2)] == [3, 13]


def test_a_refusal_in_a_job_reaches_the_request_as_it_is(made, subject):
    def refuse():
        raise Refusal("gone", "It is gone.", status=410)

    made.meanwhile = refuse
    with pytest.raises(Refusal) as caught:
        for_a_download(made.result, subject)
    assert (caught.value.code, caught.value.status) == ("gone", 410)


def test_a_fault_is_not_kept_and_pages_do_not_retry_it_at_once(made, subject):
    made.meanwhile = lambda: 1 / 0
    with raising("unexpected"):
        for_a_download(made.result, subject)
    with pytest.raises(Pending) as caught:
        on_a_page(made.result, subject)
    assert caught.value.job.state == "failed"
    made.meanwhile = None
    assert for_a_download(made.result, subject) == 3


def test_a_result_on_its_way_is_not_stored_once_its_data_is_deleted(made, subject):
    made.meanwhile = lambda: forget_results(project_id=subject.project_id)
    made.result(subject)
    assert not StoredResult.objects.exists()


def test_another_format_is_never_read_and_old_results_go(made, subject, monkeypatch):
    for_a_download(made.result, subject)
    monkeypatch.setattr(results, "FORMAT_VERSION", results.FORMAT_VERSION + 1)
    assert (made.result(subject), made.computed) == (3, 2)
    sweep(minutes=29 * 24 * 60)
    assert StoredResult.objects.count() == 2
    sweep(minutes=31 * 24 * 60)
    assert not (StoredResult.objects.exists() or Job.objects.exclude(subject="").exists())


def test_a_large_file_is_written_once_replaced_and_deleted_with_its_result(made, subject):
    file = StoredFile(
        "sum file",
        lambda one: b"%d" % made.compute(one),
        is_quick=lambda _: False,
        inputs=lambda _: made.numbers,
    )

    def read():
        with for_a_download(file.open, subject) as opened:
            return opened.read()

    assert (read(), read(), made.computed) == (b"3", b"3", 1)
    made.numbers.append(4)
    assert read() == b"7"
    folder = f"projects/{subject.project_id}/results/{StoredResult.objects.get().key}"
    (name,) = default_storage.listdir(folder)[1]
    default_storage.delete(f"{folder}/{name}")
    assert read() == read() == b"7"
    forget_results(project_id=subject.project_id)
    sweep()
    assert not default_storage.exists(folder)


def test_the_sites_own_jobs_are_not_listed_with_the_projects(team):
    job = jobs.ensure(project_id=team.project.id, kind=results.COMPUTE_RESULT, subject="some")
    assert job.id not in [one["id"] for one in team.api("viewer").get("jobs/")["results"]]
    assert team.api("viewer").get(f"jobs/{job.id}/")["state"] == "queued"


@pytest.mark.django_db(transaction=True)
def test_slices_are_transactions_of_their_own_and_shrink_when_they_are_slow(monkeypatch):
    clock, sizes = [0.0], []
    monkeypatch.setattr("projects.bulk.time.monotonic", lambda: clock[0])
    monkeypatch.setattr("projects.bulk.time.sleep", lambda seconds: None)

    def write(some):
        assert connection.in_atomic_block
        DeletedFolder.objects.create(name=f"{some[0]} at {timezone.now()}")
        clock[0] += len(some) / 1000
        sizes.append(len(some))
        if some[-1] == 999:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        in_slices(range(1000), write)
    assert sum(sizes) == 1000 and max(sizes[1:]) <= 41
    assert all(later <= 2 * earlier for earlier, later in pairwise(sizes))
    assert DeletedFolder.objects.count() == len(sizes) - 1
