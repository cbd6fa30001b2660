from django.urls import path

from evaluation import views

urlpatterns = [
    path("projects/<id:id>/", views.project_page, name="project"),
    path("benchmarks/<id:id>/", views.benchmark_page, name="benchmark"),
    path("benchmarks/<id:id>/leaderboard/", views.leaderboard, name="leaderboard"),
    path(
        "benchmarks/<id:id>/leaderboard.<slug:style>",
        views.download_ranking,
        name="download-ranking",
    ),
    path("benchmarks/<id:id>/ranking.<slug:style>", views.ranking_chart, name="ranking-chart"),
    path(
        "benchmarks/<id:id>/<slug:what>.<slug:style>",
        views.download_benchmark,
        name="download-benchmark",
    ),
    path("runs/<id:id>/", views.run_page, name="run"),
    path("runs/<id:id>/scatter.<slug:style>", views.scatter_chart, name="scatter"),
]
