"""Keeping calls to a model server within what an editor still wants."""

from django.db.models import Model

from measures.models import RegisteredMeasure
from measures.queries import build_measure
from projects import jobs
from projects.errors import Refusal
from relatum.measures.protocol import Measure
from relatum.measures.served.metered import NOT_CONFIRMED


def require_enough_calls(calls: int, *, needed: int) -> None:
    """Refuse work that needs more calls to a model server than the `calls` that were confirmed."""
    if calls < needed:
        cause = f"This needs {needed:,} calls to the model server, and {calls:,} were confirmed."
        raise Refusal(NOT_CONFIRMED, cause)


def measure_for_job(
    measure: RegisteredMeasure, attempt: jobs.Attempt, *, subject: Model, calls: int
) -> Measure:
    """Build `measure` for the `attempt` at a job, with so many `calls` if it has a model server.

    It stops before its next call once the job's `subject` is deleted, or the server is changed.
    """

    def before_each_call(share: float, step: str) -> None:
        if not type(subject)._default_manager.filter(pk=subject.pk).exists():
            raise Refusal("deleted", "What it was working on has been deleted.")
        if vars(build_measure(measure))["server"] != vars(built)["server"]:
            raise Refusal("server_changed", "An admin changed the model server meanwhile.")
        attempt.report(share, step)

    built = build_measure(measure, calls_allowed=calls, progress=before_each_call)
    return built
