from django import template

from annotate.models import Campaign
from evaluation.models import Benchmark
from projects.models import Project
from relatum_site.overview import steps

register = template.Library()


@register.simple_tag
def project_steps(project: Project) -> list[steps.Step]:
    return [*steps.project_steps(project), steps.share_step(project)]


@register.simple_tag
def newest_benchmark(campaign: Campaign) -> Benchmark | None:
    return campaign.benchmarks.filter(retired_at=None).first()
