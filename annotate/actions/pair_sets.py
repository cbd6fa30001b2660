from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from django.db import transaction

from annotate.models import Pair, PairSet, Vocabulary
from annotate.models.words import MAX_PAIRS, PAIR_FIELDS, PairFields, pair_columns
from annotate.queries.design import planned_pairs, project_design
from annotate.queries.origins import vocabulary_facts
from measures.models import RegisteredMeasure
from measures.queries import build_measure, load_folksonomy
from projects import jobs
from projects.bulk import insert_rows
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Project
from projects.staging import bring_in, discard, staged
from relatum.design.pairs import MIN_COVERAGE, check_pair_count, generate_pairs
from relatum.errors import Message, RelatumError, quoted
from relatum.files.pairs import PairList
from relatum.terms import as_stored, from_stored, meaning_fault, meaning_of, respelt
from relatum.version import __version__
from relatum.words import WordPair, item_fault, normalise

GENERATE_PAIRS = "generate-pairs"


def usable_measures(project: Project, vocabulary: Vocabulary | None) -> list[RegisteredMeasure]:
    """The project's measures, but for those too slow and those on another folksonomy."""
    measures = RegisteredMeasure.objects.filter(project=project).select_related("source")
    return [
        measure
        for measure in measures
        if not measure.definition.costly
        and (
            not (vocabulary and vocabulary.is_of_tags)
            or measure.source_id == vocabulary.source_id
            or measure.source.definition.provides != "folksonomy"
        )
    ]


@transaction.atomic
def start_generation(
    *,
    vocabulary: Vocabulary,
    count: int | None = None,
    max_uses: int | None = None,
    seed: int = 0,
    measures: Sequence[RegisteredMeasure] = (),
    name: str = "",
    follow_plan: bool = False,
) -> PairSet:
    """`count` and `max_uses` default to Bib100's or, with `follow_plan`, to the project's.

    Without `measures`, all draw that suit the vocabulary and cover enough of its words.
    """
    words, usual = vocabulary.texts, {"count": 100, "max_uses": 3}
    if follow_plan:
        usual = planned_pairs(project_design(vocabulary.project), words)
    count = usual["count"] if count is None else count
    max_uses = usual["max_uses"] if max_uses is None else max_uses
    check_pair_count(words, count=count, max_uses=max_uses)
    min_coverage = 0 if measures else MIN_COVERAGE
    measures = measures or usable_measures(vocabulary.project, vocabulary)
    if not measures or any(m.project_id != vocabulary.project_id for m in measures):
        raise RelatumError(
            "Choose at least one measure, all from this project.", code="no_measures"
        )
    return PairSet.objects.create(
        project=vocabulary.project,
        vocabulary=vocabulary,
        name=name or f"{vocabulary.source or vocabulary.name[:80]}, seed {seed}",
        job=jobs.enqueue(project=vocabulary.project, kind=GENERATE_PAIRS),
        recipe={
            "words": list(map(as_stored, words)),
            "measures": {measure.id: measure.name for measure in measures},
            "count": count,
            "max_uses": max_uses,
            "min_coverage": min_coverage,
            "seed": seed,
            "library_version": __version__,
        },
    )


def generate(attempt: jobs.Attempt) -> None:
    pair_set = PairSet.objects.get(job=attempt.job_id)
    recipe = pair_set.recipe or {}
    registered = RegisteredMeasure.objects.filter(pk__in=list(recipe["measures"]))
    if len(registered) < len(recipe["measures"]):
        raise RelatumError(
            "One of the chosen measures has been removed. Generate a new set.",
            code="measure_removed",
        )
    attempt.report(0.2, "Scoring the possible pairs")
    words = list(map(from_stored, recipe["words"]))
    facts = pair_set.vocabulary and vocabulary_facts(pair_set.vocabulary, words)
    chosen = generate_pairs(
        words,
        {measure.name: build_measure(measure) for measure in registered},
        count=recipe["count"],
        max_uses=recipe["max_uses"],
        seed=recipe["seed"],
        min_coverage=recipe.get("min_coverage", 0),
    )
    pairs = [Pair(**pair_columns(c.pair), chosen_by=c.chosen_by or "", band=c.band) for c in chosen]
    with attempt.commit():
        PairSet.objects.filter(pk=pair_set.pk).update(recipe=recipe | {"vocabulary": facts})
        store_pairs(Pair, pairs, pair_set=pair_set.pk)


def store_pairs(model: type[PairFields], pairs: Iterable[PairFields], **owner: str) -> None:
    """Copy `pairs` into the table of `model`, under the set, campaign or benchmark `owner`."""
    insert_rows(model, PAIR_FIELDS, (pair.as_row() for pair in pairs), **owner)


@transaction.atomic
def create_pair_set(*, project: Project, name: str, pairs: Iterable[WordPair] = ()) -> PairSet:
    pair_set = PairSet.objects.create(project=project, name=name[:100])
    add_pairs(pair_set=pair_set, pairs=pairs)
    return pair_set


def import_pair_set(*, project: Project, name: str, given: PairList) -> tuple[PairSet, list[str]]:
    """A set of the pairs that were read from a file, and why any of its rows were left out."""
    added, left_out = keep_new_pairs(given.pairs, present=(), origin=None)
    if not added:
        raise RelatumError(f"No pair is left. {left_out[0]}", code="no_pairs")
    with staged(project, rows=len(added)) as stage:
        pair_set = PairSet.objects.create(project=stage, name=name[:100])
        store_pairs(Pair, (Pair(**pair_columns(pair)) for pair in added), pair_set=pair_set.pk)
        with transaction.atomic():
            bring_in(stage, project)
    pair_set.project = project
    return pair_set, [*given.notes, *left_out]


@transaction.atomic
def delete_pair_set(*, pair_set: PairSet) -> None:
    """Campaigns have their own copies, and keep them. A job that is drawing the pairs ends."""
    job = pair_set.job and lock(pair_set.job)
    pair_set.campaigns.update(pair_set=None)
    discard(pair_set, rows=pair_set.pairs.count(), vocabulary=None, job=None)
    if job:
        job.delete()


@transaction.atomic
def add_pairs(*, pair_set: PairSet, pairs: Iterable[WordPair]) -> list[str]:
    """Add the pairs that are new, and say why each of the others was left out."""
    pair_set = lock_finished(pair_set)
    added, left_out = keep_new_pairs(pairs, present=pair_set.pairs.all(), origin=pair_set)
    store_pairs(Pair, (Pair(**pair_columns(pair)) for pair in added), pair_set=pair_set.pk)
    return left_out


def keep_new_pairs(
    pairs: Iterable[WordPair], *, present: Iterable[PairFields], origin: PairSet | None
) -> tuple[list[WordPair], list[str]]:
    """The new pairs, in the case of their origin's folksonomy, and why the others are not.

    `Jazz` and `jazz` are one word, unless that folksonomy was imported with its case. A word
    without a meaning gets the one that it has in the origin's vocabulary, if it has only one.
    """
    vocabulary = origin.vocabulary if origin else None
    tags = load_folksonomy(vocabulary.source) if vocabulary and vocabulary.is_of_tags else None
    spell = partial(normalise, lowercase=tags is not None and tags.lowercase)

    def compared(pair: WordPair) -> WordPair:
        if tags is not None and not tags.lowercase:
            return pair
        return WordPair(*(respelt(word, normalise) for word in pair))

    present, meant = list(present), _only_senses(vocabulary.texts if vocabulary else [])
    keys = {compared(pair.words).key for pair in present}
    added, left_out = [], list[str]()
    for given in pairs:
        pair = WordPair(
            *(respelt(meant.get(respelt(word, normalise), word), spell) for word in given)
        )
        for word in pair:
            if fault := item_fault(word) or meaning_fault(word):
                raise RelatumError(f"The word {quoted(word)} {fault}.", code="bad_word")
        if compared(pair).is_identical:
            left_out.append(
                Message("same_word", f"{quoted(pair.word1)} cannot be paired with itself.")
            )
        elif compared(pair).key in keys:
            left_out.append(
                Message(
                    "repeated_pair",
                    f"{quoted(pair.word1)} and {quoted(pair.word2)} are already a pair.",
                )
            )
        else:
            keys.add(compared(pair).key)
            added.append(pair)
    if (total := len(present) + len(added)) > MAX_PAIRS:
        raise RelatumError(
            f"A set holds at most {MAX_PAIRS:,} pairs, not {total:,}.", code="too_many_pairs"
        )
    return added, left_out


def _only_senses(terms: Sequence[str]) -> dict[str, str]:
    senses = Counter(map(normalise, terms))
    return {
        normalise(term): term for term in terms if meaning_of(term) and senses[normalise(term)] == 1
    }


def remove_pairs(*, pair_set: PairSet, ids: Iterable[int]) -> None:
    """Campaigns have their own copies, and keep them."""
    pair_set.pairs.filter(pk__in=list(ids)).delete()


def lock_finished(pair_set: PairSet) -> PairSet:
    require_generated(pair_set := lock(pair_set))
    return pair_set


def require_generated(pair_set: PairSet) -> None:
    if pair_set.job and pair_set.job.state != "done":
        raise Refusal("not_generated", "These pairs have not been generated yet.")
