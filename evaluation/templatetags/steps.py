from django import template

from annotate.models import Campaign
from evaluation.models import Benchmark
from evaluation.steps import project_steps

register = template.Library()
register.simple_tag(project_steps)


@register.simple_tag
def newest_benchmark(campaign: Campaign) -> Benchmark | None:
    return campaign.benchmarks.first()
