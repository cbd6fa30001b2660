"""From a stored source on a model server to the library's measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from measures import kinds
from measures.models import ModelServer, Reply, Source
from projects.encryption import decrypt
from projects.errors import Refusal
from relatum.errors import quoted
from relatum.measures.served.embeddings import ServerCosine
from relatum.measures.served.judge import Judge
from relatum.measures.served.metered import MeteredMeasure
from relatum.sources.models.server import ServerModel

_KEYS_AT_ONCE = 500


@dataclass(frozen=True)
class StoredReplies:
    """In the database, where all workers find them and a backup keeps them."""

    project: str

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        rows = Reply.objects.filter(project=self.project).values_list("key", "content")
        return {
            key: bytes(content)
            for start in range(0, len(keys), _KEYS_AT_ONCE)
            for key, content in rows.filter(key__in=keys[start : start + _KEYS_AT_ONCE])
        }

    def keep(self, replies: Mapping[str, bytes]) -> None:
        rows = [Reply(project_id=self.project, key=k, content=v) for k, v in replies.items()]
        Reply.objects.bulk_create(rows, ignore_conflicts=True)


def served_measure(source: Source) -> MeteredMeasure:
    """It may make no calls as it stands. The admin must still offer the model of `source`."""
    settings = source.settings
    server = ModelServer.objects.filter(pk=settings["server"]).first()
    if server is None or settings["model"] not in server.models_for(source.kind):
        cause = f"The site no longer offers the model {quoted(settings['model'])}."
        raise Refusal("not_offered", cause)
    model = ServerModel(server.address, settings["model"], decrypt(server.key))
    replies = StoredReplies(source.project_id)
    if source.kind == kinds.JUDGE.key:
        return Judge(model, replies, settings["instructions"], *settings["scale"])
    return ServerCosine(model, replies, settings["prefix"])
