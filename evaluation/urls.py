from django.urls import path

from evaluation.views import (
    analyses,
    benchmarks,
    contrasts,
    flagged,
    lookup,
    models,
    publishing,
    results,
    using,
)

urlpatterns = [
    path("benchmarks/<id:id>/", benchmarks.benchmark_page, name="benchmark"),
    path("benchmarks/<id:id>/leaderboard/", results.benchmark_results_page, name="leaderboard"),
    path(
        "benchmarks/<id:id>/leaderboard.<slug:file_format>",
        results.download_ranking,
        name="download-ranking",
    ),
    path("benchmarks/<id:id>/share/", publishing.share, name="share"),
    path("benchmarks/<id:id>/bundle.zip", publishing.download_bundle, name="bundle"),
    path("public/<id:id>/", publishing.public_page, name="public-benchmark"),
    path(
        "public/<id:id>/<slug:what>.<slug:file_format>", publishing.public_file, name="public-file"
    ),
    path(
        "benchmarks/<id:id>/ranking.<slug:file_format>", results.ranking_chart, name="ranking-chart"
    ),
    path(
        "benchmarks/<id:id>/verdict.<slug:file_format>", results.verdict_chart, name="verdict-chart"
    ),
    path("benchmarks/<id:id>/compare/", contrasts.compare_page, name="compare"),
    path(
        "benchmarks/<id:id>/compare/chart.<slug:file_format>",
        contrasts.compare_chart,
        name="compare-chart",
    ),
    path("campaigns/<id:id>/automation/", flagged.automation_page, name="automation"),
    path("campaigns/<id:id>/split/", contrasts.split_page, name="split"),
    path(
        "campaigns/<id:id>/split/chart.<slug:file_format>",
        contrasts.split_chart,
        name="split-chart",
    ),
    path("benchmarks/<id:id>/extend/", results.extend, name="extend"),
    path(
        "benchmarks/<id:id>/<slug:what>.<slug:file_format>",
        benchmarks.download_benchmark,
        name="download-benchmark",
    ),
    path("runs/<id:id>/", benchmarks.run_page, name="run"),
    path("runs/<id:id>/scatter.<slug:file_format>", benchmarks.scatter_chart, name="scatter"),
    path("projects/<id:id>/benchmarks/new/", benchmarks.import_benchmark, name="import-benchmark"),
    path("benchmarks/<id:id>/delete/", benchmarks.delete_benchmark, name="delete-benchmark"),
    path("projects/<id:id>/results/", results.project_results_page, name="results"),
    path(
        "projects/<id:id>/results.<slug:file_format>",
        results.download_results,
        name="download-results",
    ),
    path("projects/<id:id>/studies/", analyses.analysis_list, name="analyses"),
    path("folksonomies/<id:id>/study/", analyses.new_analysis, name="new-analysis"),
    path("studies/<id:id>/", analyses.analysis_page, name="analysis"),
    path("studies/<id:id>/delete/", analyses.delete_analysis, name="delete-analysis"),
    path(
        "studies/<id:id>/<slug:part>.<slug:file_format>",
        analyses.download_analysis,
        name="download-analysis",
    ),
    path("projects/<id:id>/models/new/", models.add_model, name="add-model"),
    path("runs/<id:id>/calls/", models.confirm_calls, name="confirm-calls"),
    path("benchmarks/<id:id>/blend/", models.fit_blend, name="fit-blend"),
    path("folksonomies/<id:id>/tag-prediction/", using.tag_prediction_page, name="tag-prediction"),
    path("measures/<id:id>/use/", using.use_measure, name="use-measure"),
    path(
        "measures/<id:id>/related.<slug:file_format>",
        using.download_word_list,
        name="download-related",
    ),
    path("projects/<id:id>/look-up/", lookup.lookup_page, name="look-up"),
    path("measures/<id:id>/score/", lookup.pair_score, name="pair-score"),
    path("measures/<id:id>/neighbours/", lookup.neighbours, name="neighbours"),
]
