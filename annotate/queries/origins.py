"""Where a campaign's words and pairs came from, as the facts of a `Procedure`."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count

from annotate.models import Campaign, Vocabulary
from annotate.queries.terms import Chosen, offered, taxonomy_of
from measures import import_settings
from measures.kinds import FOLKSONOMY
from measures.models import Source
from measures.queries import load_folksonomy
from relatum.design.pairs import BANDS
from relatum.design.sources import find_branch
from relatum.design.vocabulary import suggest_vocabulary

Facts = dict[str, Any]
_USUAL_TOP = 3000


def vocabulary_facts(vocabulary: Vocabulary, words: Sequence[str]) -> Facts:
    """For a job, since it loads the source to see how many of the `words` it suggests."""
    facts, size = _stored_facts(vocabulary, len(words)), len(words)
    if vocabulary.source is None:
        return facts
    if vocabulary.is_of_tags:
        folksonomy = load_folksonomy(vocabulary.source)
        facts["top"] = min(max(_USUAL_TOP, 2 * size), len(folksonomy.tags))
        best = suggest_vocabulary(folksonomy, size=size, top=facts["top"])
    else:
        best = [one.word for one in offered(vocabulary)[:size]]
    if vocabulary.branch and (taxonomy := taxonomy_of(vocabulary)):
        facts["source"]["branch"] = taxonomy.names[find_branch(taxonomy, vocabulary.branch)]
    chosen = Chosen(words, match_case=vocabulary.is_of_tags)
    return facts | {"suggested": sum(word in chosen for word in best)}


def campaign_vocabulary(campaign: Campaign) -> Facts | None:
    """As it stood when the pairs were drawn. Of an earlier draw, less is known."""
    pair_set = campaign.pair_set
    if not (pair_set and pair_set.recipe):
        return None
    if facts := pair_set.recipe.get("vocabulary"):
        return facts
    if pair_set.vocabulary is None:
        return None
    return _stored_facts(pair_set.vocabulary, len(pair_set.recipe["words"]))


def campaign_sampling(campaign: Campaign) -> Facts:
    total, bands, drawn_by = 0, [0] * len(BANDS), dict[str, int]()
    counts = campaign.pairs.order_by().values_list("chosen_by", "band").annotate(Count("pk"))
    for measure, band, count in counts:
        total += count
        if measure and band is not None:
            bands[band] += count
            drawn_by[measure] = drawn_by.get(measure, 0) + count
    draw = None
    if campaign.pair_set and (recipe := campaign.pair_set.recipe):
        draw = {name: recipe[name] for name in ("count", "max_uses", "seed")}
    return {"pairs": total, "drawn_by": drawn_by, "bands": bands, "draw": draw}


def _stored_facts(vocabulary: Vocabulary, size: int) -> Facts:
    source = vocabulary.source and source_facts(vocabulary.source) | {"branch": vocabulary.branch}
    return {"size": size, "source": source, "suggested": None, "top": None}


def source_facts(source: Source) -> Facts:
    """What may be published of it."""
    report, filters = source.report or {}, None
    sizes: Facts = {name: value for name, value in report.items() if isinstance(value, int)}
    if source.kind == FOLKSONOMY.key:
        kept = import_settings.filters({**import_settings.DEFAULTS, **source.settings})
        filters = {
            name: getattr(kept, name) for name in ("lowercase", "pattern", "top", "max_post_tags")
        }
        # Only their number, since the text is published.
        filters |= {"excluded_users": len(kept.excluded_users), "merges": len(kept.merged)}
        sizes = {
            "before": report.get("as_written") or report["raw"],
            "filtered": report["filtered"],
            "long_posts": report.get("long_posts", 0),
        }
    return {"kind": source.kind, "name": source.name, "sizes": sizes, "filters": filters}
