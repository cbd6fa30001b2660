from django.contrib import admin

from evaluation.models import Analysis, Benchmark, Run
from projects.admin import ReadOnlyAdmin


@admin.register(Benchmark)
class BenchmarkAdmin(ReadOnlyAdmin):
    list_display = ["name", "version", "project", "simulated", "content_hash", "created_at"]


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = ["measure", "benchmark", "spearman", "pairs_scored", "benchmark__simulated"]


@admin.register(Analysis)
class AnalysisAdmin(ReadOnlyAdmin):
    list_display = ["source", "project", "created_at"]
