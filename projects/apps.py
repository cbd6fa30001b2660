from django.apps import AppConfig
from django.urls import register_converter
from django.utils.module_loading import autodiscover_modules

from projects.identifiers import IdConverter

register_converter(IdConverter, "id")


class ProjectsConfig(AppConfig):
    name = "projects"

    def ready(self) -> None:
        autodiscover_modules("tasks", "receivers")  # Importing them registers their handlers.
