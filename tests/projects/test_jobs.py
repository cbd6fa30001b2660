from datetime import timedelta

import pytest
from django.utils import timezone

from projects import jobs
from projects.models import Job, Project
from relatum import RelatumError
from tests.messages import says
from tests.study import sweep, work


class Died(BaseException):
    """What a killed worker looks like from outside: nothing is recorded."""


@pytest.fixture
def start(project, monkeypatch):
    work()

    def start(handler):
        monkeypatch.setitem(jobs._handlers, "test", handler)
        return jobs.enqueue(project=project, kind="test")

    return start


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(jobs.current_app, "send_task", lambda _, args, queue: messages.extend(args))
    return messages


def store_result(attempt):
    with attempt.commit():
        Project.objects.create(name=f"result of attempt {attempt.number}")


def results():
    return list(Project.objects.filter(name__startswith="result").values_list("name", flat=True))


def die(attempt):
    raise Died


def test_a_message_delivered_twice_runs_the_job_once(start):
    job = start(store_result)
    jobs.run_job(job.id)
    jobs.run_job(job.id)
    assert results() == ["result of attempt 1"]
    assert Job.objects.get(pk=job.pk).state == "done"


def test_only_the_current_attempt_commits(start):
    def slow_the_first_time(attempt):
        if attempt.number == 1:
            sweep(minutes=1)
            work()
        store_result(attempt)

    start(slow_the_first_time)
    work()
    assert results() == ["result of attempt 2"]


def test_a_job_that_keeps_killing_its_worker_fails_visibly(start):
    job = start(die)
    for _ in range(3):
        with pytest.raises(Died):
            work()
        sweep()
        assert Job.objects.get(pk=job.pk).state == "running"
        sweep(minutes=1)
    job.refresh_from_db()
    assert (job.state, job.attempt) == ("failed", 3)
    assert job.error_code == "worker_stopped"


@pytest.mark.parametrize(
    ("error", "shown"),
    [(RelatumError("Line 3 is <odd>."), "Line 3 is <odd>."), (KeyError("secret"), "KeyError")],
)
def test_a_failure_leaves_nothing_shows_why_and_can_be_retried(team, start, error, shown):
    def fail_once(attempt):
        if attempt.number == 1:
            with attempt.commit():
                Project.objects.create(name="result in part")
                raise error
        store_result(attempt)

    job = start(fail_once)
    work()
    job.refresh_from_db()
    assert (job.state, results()) == ("failed", [])
    assert shown in job.error
    assert "secret" not in job.error
    team.client("editor").post(f"/jobs/{job.id}/retry/")
    work()
    assert results() == ["result of attempt 2"]
    assert team.api("editor").request("post", f"jobs/{job.id}/retry/").status_code == 409


def test_the_sweep_sends_a_lost_message_again_ever_more_rarely(start, sent):
    job = start(store_result)
    for second in range(100):
        jobs.recover_jobs(now=job.queued_at + timedelta(seconds=second))
    assert sent == [job.id] * 5  # After 0, 10, 20, 40 and 80 seconds.


def test_a_broker_that_is_down_loses_nothing(
    start, sent, monkeypatch, django_capture_on_commit_callbacks
):
    with monkeypatch.context() as broken, django_capture_on_commit_callbacks(execute=True):
        broken.setattr(jobs.current_app, "send_task", None)
        job = start(store_result)
    assert sent == []
    sweep()
    assert sent == [job.id]


def test_the_page_says_when_no_worker_is_running(team, start):
    job, client = start(store_result), team.client("viewer")
    assert not says(client.get(f"/jobs/{job.id}/"), "no_worker")
    earlier = timezone.now() - timedelta(minutes=1)
    Job.objects.update(queued_at=earlier, heartbeat_at=earlier)
    assert says(client.get(f"/jobs/{job.id}/"), "no_worker")
    work()
    assert client.get(f"/jobs/{job.id}/")["HX-Refresh"] == "true"
