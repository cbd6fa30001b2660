"""Putting a winner to work: suggesting tags, and lists of closest words."""

from django.http import HttpResponse
from django.shortcuts import redirect

from evaluation.actions.predicting import start_prediction
from evaluation.actions.word_lists import start_word_list
from evaluation.downloads import word_list_response
from evaluation.forms import SuggestionForm, ThresholdForm, WordListForm
from evaluation.queries import predictions, word_lists
from measures.models import RegisteredMeasure, Source
from measures.queries import load_folksonomy
from projects.access import fetch
from projects.pages import Request, bind, first_error, page, refusals_on, role_for
from relatum.files.lists import split_list
from relatum.measures.predictors import PREDICTORS


def tag_prediction_page(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, role_for(request))
    if request.method == "POST":
        start_prediction(source=source)
        return redirect("tag-prediction", id)
    folksonomy, suggested = load_folksonomy(source), None
    form = SuggestionForm(request.GET if "tags" in request.GET else None)
    if form.is_valid():
        typed = form.cleaned_data["tags"]
        tags = split_list(typed, is_entry=lambda text: folksonomy.find(text) is not None)
        with refusals_on(form):
            suggested = predictions.suggest(source, tags, by=form.cleaned_data["by"], count=10)
    form.fields["tags"].widget.attrs["placeholder"] = ", ".join(folksonomy.tags[2:4])
    measures = predictions.testable_measures(source)
    described = {name: one.description for name, one in PREDICTORS.items()}
    described |= {name: one.definition.description for name, one in measures.items()}
    prediction = predictions.prediction_of(source)
    results = predictions.result_of(prediction).get("results", ())
    return page(
        request,
        "evaluation/tag_prediction.html",
        source.project,
        source=source,
        prediction=prediction,
        rows=[(one, described.get(one["measure"], "")) for one in results],
        form=form,
        choices=described,
        suggested=suggested,
    )


def use_measure(request: Request, id: str) -> HttpResponse:
    measure = fetch(RegisteredMeasure, request.user, id, role_for(request))
    form = bind(WordListForm, request)
    if form.is_valid():
        # Each choice carries the number of calls that was shown beside it.
        key, _, calls = form.cleaned_data["words"].partition(":")
        allowed = int(calls[:9]) if calls.isdecimal() else 0
        with refusals_on(form):
            start_word_list(
                measure=measure, words=key, count=form.cleaned_data["count"], calls=allowed
            )
            return redirect("use-measure", id)
    return page(
        request,
        "evaluation/use.html",
        measure.project,
        measure=measure,
        form=form,
        choices=word_lists.word_choices(measure),
        word_list=word_lists.word_list_of(measure),
        threshold=word_lists.suggested_threshold(measure),
    )


def download_word_list(request: Request, id: str, file_format: str) -> HttpResponse:
    measure, form = fetch(RegisteredMeasure, request.user, id), ThresholdForm(request.GET)
    if not form.is_valid():
        raise first_error(form)
    return word_list_response(measure, file_format, form.cleaned_data["threshold"])
