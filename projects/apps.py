from django.apps import AppConfig
from django.urls import register_converter
from django.utils.module_loading import autodiscover_modules

from projects.identifiers import IdConverter

register_converter(IdConverter, "id")


class ProjectsConfig(AppConfig):
    name = "projects"

    def ready(self) -> None:
        # Each app's `tasks` module registers its job handlers and its answers to signals.
        autodiscover_modules("tasks")
