"""Listing every word's closest words under a measure."""

from django.db import transaction

from evaluation.actions.metering import measure_for_job, require_enough_calls
from evaluation.models import WordList
from evaluation.queries.word_lists import word_choices, word_list_of
from measures.models import RegisteredMeasure
from projects import jobs
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import unknown
from relatum.measures.neighbours import related_words

LIST_WORDS = "list-words"
MOST_NEIGHBOURS = 50


def start_word_list(
    *, measure: RegisteredMeasure, words: str = "", count: int = 10, calls: int = 0
) -> WordList:
    """Have a worker find the `count` closest words of each, in place of any earlier list.

    `words` is the key of one of the `word_choices` for `measure`, and the first if it is empty.
    `calls` is how many the editor allows to a model server.
    """
    choices = {choice.key: choice for choice in word_choices(measure)}
    if not choices:
        raise Refusal("no_words", "There is no vocabulary that this measure can search.")
    if (words := words or next(iter(choices))) not in choices:
        raise unknown("vocabulary", words, choices)
    chosen = choices[words]
    require_enough_calls(calls, needed=chosen.calls)
    with transaction.atomic():
        if earlier := word_list_of(lock(measure)):
            job = lock(earlier.job)  # First, as the worker does.
            earlier.delete()
            job.delete()  # If it is running, that stops it.
        return WordList.objects.create(
            measure=measure,
            job=jobs.enqueue(project=measure.project, kind=LIST_WORDS, is_long=True),
            searched=chosen.label,
            words=chosen.words,
            count=count,
            calls_allowed=chosen.calls,
        )


def list_words(attempt: jobs.Attempt) -> None:
    related = None
    if asked := WordList.objects.filter(job=attempt.job_id).first():  # It may have been removed.
        attempt.report(0, "Preparing the words")
        built = measure_for_job(asked.measure, attempt, subject=asked, calls=asked.calls_allowed)
        found = related_words(built, asked.words, count=asked.count, progress=attempt.report)
        related = list(found.items())  # PostgreSQL would sort the keys of an object.
    with attempt.commit():
        WordList.objects.filter(job=attempt.job_id).update(related=related)
