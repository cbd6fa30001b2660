from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

import annotate.api.urls
import evaluation.api.urls
import measures.api.views
import privacy.api
import projects.api.views
from projects.views import errors
from projects.views.health import health, proof, readiness
from relatum_site.overview.views import project_page

api = SimpleRouter()
for app in (
    projects.api.views,
    measures.api.views,
    annotate.api.urls,
    evaluation.api.urls,
    privacy.api,
):
    for prefix, viewset in app.VIEWSETS.items():
        api.register(prefix, viewset, basename=f"api-{prefix}")

admin.site.site_header = admin.site.site_title = "Relatum administration"

schema = SpectacularJSONAPIView.as_view(authentication_classes=())
handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error

urlpatterns = [
    path("api/v1/", include(annotate.api.urls.RATER_ROUTES)),
    path("api/v1/", include(annotate.api.urls.ROUTES)),
    path("api/v1/", include(evaluation.api.urls.ROUTES)),
    path("api/v1/", include(api.urls)),
    path("api/v1/account/", projects.api.views.Account.as_view(), name="account-api"),
    path("api/v1/schema/", schema, name="api-schema"),
    path("healthz", health, name="health"),
    path("readyz", readiness, name="readiness"),
    path("proof/<slug:question>", proof, name="site-proof"),
    path("admin/", admin.site.urls),
    path("projects/<id:id>/", project_page, name="project"),
    path("", include("projects.urls")),
    path("", include("measures.urls")),
    path("", include("annotate.urls")),
    path("", include("evaluation.urls")),
    path("", include("privacy.urls")),
]
