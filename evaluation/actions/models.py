"""Adding any model that the site offers, by the key under which pages and the API list it."""

from dataclasses import dataclass

from annotate.material.instructions import judge_instructions
from annotate.models import Campaign
from evaluation.queries.benchmarks import leading_benchmark
from measures import kinds
from measures.actions.models import add_offered_model, add_server_model, as_prefix
from measures.models import ModelServer, OfferedModel, Source
from projects.errors import Refusal
from projects.models import Project
from relatum.errors import RelatumError


@dataclass(frozen=True)
class Offer:
    key: str
    kind: str
    """The kind of source that it becomes."""
    name: str
    note: str
    row: OfferedModel | ModelServer


def offers() -> list[Offer]:
    """The models that the site runs itself, and then those on its model servers."""
    found = [Offer(m.id, kinds.MODEL.key, m.name, m.note, m) for m in OfferedModel.objects.all()]
    return found + [
        Offer(f"{server.id}:{kind}:{name}", kind, name, f"On {server}", server)
        for kind in (kinds.SERVER_MODEL.key, kinds.JUDGE.key)
        for server in ModelServer.objects.all()
        for name in server.models_for(kind)
    ]


def usual_campaign(project: Project) -> Campaign | None:
    """Whose instructions a judge in `project` gets, unless the editor picks another."""
    benchmark = leading_benchmark(project)
    newest = Campaign.objects.filter(project=project, pilot_of=None).first()
    return (benchmark and benchmark.campaign) or newest


def add_model(
    *, project: Project, model: str, campaign: Campaign | None = None, prefix: str = ""
) -> Source:
    """Give `project` the offer with the key `model`. No call is made to a server yet.

    A judge gets the instructions of `campaign`. For embeddings, `prefix` goes before each word.
    """
    offer = next((offer for offer in offers() if offer.key == model), None)
    if offer is None:
        raise Refusal("not_offered", "The site does not offer this model.")
    if campaign and campaign.project_id != project.id:
        raise RelatumError("The campaign belongs to another project.", code="other_project")
    if isinstance(offer.row, OfferedModel):
        return add_offered_model(project=project, offered=offer.row)
    settings: dict[str, object] = {"prefix": as_prefix(prefix)}
    if offer.kind == kinds.JUDGE.key:
        instructions, scale = judge_instructions(campaign or usual_campaign(project))
        settings = {"instructions": instructions, "scale": scale}
    return add_server_model(
        project=project, kind=offer.kind, server=offer.row, model=offer.name, settings=settings
    )
