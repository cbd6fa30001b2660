from django.db.models import Model


def rename(*, part: Model, name: str) -> None:
    """Give a source, vocabulary or pair set a new name. What was made from it keeps its own."""
    type(part)._default_manager.filter(pk=part.pk).update(name=name)
    part.refresh_from_db(fields=["name"])
