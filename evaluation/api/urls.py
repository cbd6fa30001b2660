from django.urls import path

from evaluation.api import benchmarks, results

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
]
