"""What this app does when a signal is sent."""

from django.dispatch import receiver

from annotate.models import Campaign, Rater
from annotate.signals import campaign_settled, rater_withdrew
from evaluation.actions import freezing, predicting, publishing, retiring, scoring
from evaluation.models import BenchmarkPair, Bundle, FrozenAnswers, Run
from measures.models import RegisteredMeasure
from measures.signals import measure_registered, measure_removed
from projects.models import Project, User
from projects.signals import project_emptying, sweep
from projects.staging import LargeTables


@receiver(campaign_settled)
def freeze(campaign: Campaign, **_: object) -> None:
    freezing.freeze(campaign=campaign)


@receiver(rater_withdrew)
def forget_rater(campaign: Campaign, rater: Rater, by: User | None, **_: object) -> None:
    retiring.forget_rater(campaign=campaign, pseudonym=rater.pseudonym, by=by)


@receiver(measure_registered)
def score_new_measure(measure: RegisteredMeasure, **_: object) -> None:
    scoring.create_missing_runs(project=measure.project)
    predicting.update_predictions(project=measure.project, also=measure.source)


@receiver(measure_removed)
def predict_without_it(project: Project, **_: object) -> None:
    predicting.update_predictions(project=project)


@receiver(sweep)
def sweep_runs(**_: object) -> None:
    scoring.sweep_runs()


@receiver(sweep)
def complete_earlier_pages(**_: object) -> None:
    publishing.complete_earlier_pages()


@receiver(sweep)
def sweep_retired(**_: object) -> None:
    retiring.sweep_retired()


@receiver(project_emptying)
def large_tables(project: Project, **_: object) -> LargeTables:
    return {
        20: BenchmarkPair.objects.filter(benchmark__project=project),
        21: Run.objects.filter(project=project),
        22: FrozenAnswers.objects.filter(benchmark__project=project),
        23: Bundle.objects.filter(benchmark__project=project),
    }
