from django.urls import path

from evaluation.api import benchmarks, contrasts, flagged, models, results, using

VIEWSETS = {
    "benchmarks": benchmarks.Benchmarks,
    "runs": benchmarks.Runs,
    "studies": results.Analyses,
}
ROUTES = [
    path(
        "projects/<id:id>/results/<slug:file_format>/",
        results.ResultsTable.as_view(),
        name="results-api",
    ),
    path("measures/<id:id>/score/", results.PairScore.as_view(), name="pair-score-api"),
    path("measures/<id:id>/neighbours/", results.Neighbours.as_view(), name="neighbours-api"),
    path("measures/<id:id>/related/", using.Related.as_view(), name="related-api"),
    path(
        "measures/<id:id>/related/<slug:file_format>/",
        using.RelatedFile.as_view(),
        name="related-file-api",
    ),
    path("sources/<id:id>/tag-prediction/", using.Prediction.as_view(), name="tag-prediction-api"),
    path("sources/<id:id>/suggest-tags/", using.SuggestTags.as_view(), name="suggest-tags-api"),
    path("projects/<id:id>/models/", models.Models.as_view(), name="models-api"),
    path("runs/<id:id>/calls/", models.Calls.as_view(), name="calls-api"),
    path("benchmarks/<id:id>/blend/", models.Blend.as_view(), name="blend-api"),
    path("benchmarks/<id:id>/compare/", contrasts.Compare.as_view(), name="compare-api"),
    path(
        "benchmarks/<id:id>/compare-chart/<slug:file_format>/",
        contrasts.CompareChart.as_view(),
        name="compare-chart-api",
    ),
    path("campaigns/<id:id>/automation/", flagged.Automation.as_view(), name="automation-api"),
    path("campaigns/<id:id>/split/", contrasts.Split.as_view(), name="split-api"),
    path(
        "campaigns/<id:id>/split-chart/<slug:file_format>/",
        contrasts.SplitChart.as_view(),
        name="split-chart-api",
    ),
]
