from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "relatum_site"

    def ready(self) -> None:
        import_module("relatum_site.celery")
