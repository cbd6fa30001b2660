from django.urls import path

from measures import views

urlpatterns = [
    path("projects/<id:id>/folksonomies/new/", views.upload_folksonomy, name="upload-folksonomy"),
    path("folksonomies/<id:id>/", views.folksonomy, name="folksonomy"),
    path("folksonomies/<id:id>/set-up/", views.set_up_folksonomy, name="set-up-folksonomy"),
    path("folksonomies/<id:id>/refilter/", views.refilter_folksonomy, name="refilter-folksonomy"),
    path("folksonomies/<id:id>/discard/", views.discard_folksonomy, name="discard-folksonomy"),
    path("folksonomies/<id:id>/frequency.<slug:style>", views.frequency_chart, name="frequency"),
    path("projects/<id:id>/measures/", views.measure_list, name="measures"),
    path("measures/<id:id>/remove/", views.remove_measure, name="remove-measure"),
]
