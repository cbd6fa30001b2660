"""The least that Django REST framework can do for a rating: check it, read a row, insert one.

It has no middleware and no token. `bench.load` serves it as the ceiling, on the file `BARE_DB`.
"""

import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection, models, transaction
from django.urls import path

DURABLE = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
database = {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["BARE_DB"]}
options = {"init_command": DURABLE, "timeout": 30, "transaction_mode": "IMMEDIATE"}
settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": database | {"CONN_MAX_AGE": None, "OPTIONS": options}},
    REST_FRAMEWORK={"DEFAULT_AUTHENTICATION_CLASSES": (), "UNAUTHENTICATED_USER": None},
    ROOT_URLCONF=__name__,
    SECRET_KEY="not secret",
)
application = get_wsgi_application()

from rest_framework import response, serializers, views  # noqa: E402  It reads the settings.


class Answer(models.Model):
    item, value = models.IntegerField(db_index=True), models.IntegerField()

    class Meta:
        app_label = "ceiling"

    def __str__(self) -> str:
        return f"{self.item}: {self.value}"


class Given(serializers.Serializer):
    item, value = serializers.IntegerField(), serializers.IntegerField(min_value=0, max_value=10)


class Store(views.APIView):
    def post(self, request: Any) -> response.Response:
        (given := Given(data=request.data)).is_valid(raise_exception=True)
        Answer.objects.filter(pk=1).first()  # In place of finding the rater.
        with transaction.atomic():
            Answer(**given.validated_data).save()
        return response.Response({"stored": True})


urlpatterns = [path("api/v1/ratings/", Store.as_view())]

if __name__ == "__main__":
    with connection.schema_editor() as schema:
        schema.create_model(Answer)
