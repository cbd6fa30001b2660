"""Finding a rater's token. In the ORM, building this query took a third of a rating's time."""

from typing import TypeVar

from django.db import connection
from django.db.models import Model

from annotate.models import Batch, Campaign, RaterToken
from projects.identifiers import hash_secret

Row = TypeVar("Row", bound=Model)
_FIND = (
    "SELECT t.id, t.is_first, t.revoked, b.id, b.rater_id,"
    " c.id, c.kind, c.lease_minutes, c.scale_min, c.scale_max"
    " FROM annotate_ratertoken t JOIN annotate_batch b ON b.id = t.batch_id"
    " JOIN annotate_campaign c ON c.id = b.campaign_id WHERE t.secret_hash = %s"
)


def find_token(secret: str) -> RaterToken | None:
    """With all that storing a rating needs. Any other field is fetched if it is asked for."""
    with connection.cursor() as cursor:
        cursor.execute(_FIND, [hash_secret(secret)])
        if (row := cursor.fetchone()) is None:
            return None
    pk, is_first, revoked, batch, rater, campaign, kind, minutes, low, high = row
    token = _loaded(
        RaterToken, id=pk, batch_id=batch, is_first=bool(is_first), revoked=bool(revoked)
    )
    token.batch = _loaded(Batch, id=batch, rater_id=rater, campaign_id=campaign)
    token.batch.campaign = _loaded(
        Campaign, id=campaign, kind=kind, lease_minutes=minutes, scale_min=low, scale_max=high
    )
    return token


def _loaded(model: type[Row], **known: object) -> Row:
    names = [field.attname for field in model._meta.concrete_fields if field.attname in known]
    return model.from_db(connection.alias, names, [known[name] for name in names])
