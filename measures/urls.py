from django.urls import path

from measures.views import duplicates, folksonomies, measures

urlpatterns = [
    path(
        "projects/<id:id>/folksonomies/new/",
        folksonomies.upload_folksonomy,
        name="upload-folksonomy",
    ),
    path("folksonomies/<id:id>/", folksonomies.folksonomy, name="folksonomy"),
    path("folksonomies/<id:id>/set-up/", folksonomies.set_up_folksonomy, name="set-up-folksonomy"),
    path(
        "folksonomies/<id:id>/refilter/",
        folksonomies.refilter_folksonomy,
        name="refilter-folksonomy",
    ),
    path(
        "folksonomies/<id:id>/discard/", folksonomies.discard_folksonomy, name="discard-folksonomy"
    ),
    path(
        "folksonomies/<id:id>/frequency.<slug:file_format>",
        folksonomies.frequency_chart,
        name="frequency",
    ),
    path("folksonomies/<id:id>/skipped.csv", folksonomies.skipped_rows, name="skipped-rows"),
    path("folksonomies/<id:id>/duplicates/", duplicates.duplicates_page, name="duplicates"),
    path(
        "folksonomies/<id:id>/duplicates.<slug:file_format>",
        duplicates.download_duplicates,
        name="download-duplicates",
    ),
    path("projects/<id:id>/measures/", measures.measure_list, name="measures"),
    path("measures/<id:id>/remove/", measures.remove_measure, name="remove-measure"),
    path("projects/<id:id>/sources/new/", measures.add_source, name="add-source"),
    path("sources/<id:id>/", measures.source_page, name="source"),
    path("sources/<id:id>/all-measures/", measures.add_other_measures, name="all-measures"),
    path("sources/<id:id>/edit/", measures.edit_source, name="edit-source"),
    path("sources/<id:id>/delete/", measures.delete_source, name="delete-source"),
]
