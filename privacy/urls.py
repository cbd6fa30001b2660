from django.urls import path

from privacy import views

urlpatterns = [
    path("projects/<id:id>/releases/", views.release_list, name="releases"),
    path("campaigns/<id:id>/releases/", views.release_campaign, name="release-campaign"),
    path("folksonomies/<id:id>/releases/", views.release_folksonomy, name="release-folksonomy"),
    path("releases/<id:id>/", views.release_page, name="release"),
    path("releases/<id:id>/set-up/", views.set_up, name="set-up-release"),
    path("releases/<id:id>/bundle/", views.change_bundle, name="release-bundle"),
    path("releases/<id:id>/delete/", views.delete_release, name="delete-release"),
    path(
        "releases/<id:id>/released.<slug:file_format>",
        views.download_release,
        name="download-release",
    ),
    path("releases/<id:id>/trade-off.<slug:file_format>", views.trade_off_chart, name="trade-off"),
]
