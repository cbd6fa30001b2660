from functools import lru_cache
from typing import Any

from django import forms

from annotate.actions.pair_sets import usable_measures
from annotate.models import Vocabulary
from annotate.models.words import MAX_PAIRS, MAX_WORDS
from annotate.queries import terms
from annotate.queries.design import planned_pairs, project_design
from annotate.queries.tags import SHOWS, SORTS
from measures.models import RegisteredMeasure
from measures.queries import build_measure
from projects.forms import described
from relatum.design.pairs import widely_covering, word_coverage
from relatum.errors import Message, RelatumError
from relatum.words import MAX_ITEM_LENGTH


class TermSearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)
    show = forms.ChoiceField(choices=terms.SHOWS, required=False)

    @property
    def criteria(self) -> dict[str, Any]:
        """The valid fields that are filled in."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class TagSearchForm(TermSearchForm):
    show = forms.ChoiceField(choices=SHOWS, required=False)
    sort = forms.ChoiceField(
        label="Sort by", choices=[(s, s.title()) for s in SORTS], required=False
    )
    top = forms.IntegerField(
        label="Among the top",
        min_value=1,
        required=False,
        widget=forms.NumberInput({"placeholder": "3000"}),
    )


class SuggestForm(forms.Form):
    size = forms.IntegerField(label="Fill up to", min_value=2, max_value=MAX_WORDS)
    top = forms.IntegerField(label="From the top", min_value=2, required=False)

    def clean(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}


@lru_cache(maxsize=128)  # A measure never changes, and some are slow to build.
def _coverage(measure: RegisteredMeasure, words: tuple[str, ...]) -> float:
    return word_coverage(build_measure(measure), words)


def _coverage_or_nothing(measure: RegisteredMeasure, words: list[str]) -> float:
    """A measure whose source cannot be read must not keep the others from drawing."""
    try:
        return _coverage(measure, tuple(words))
    except (OSError, RelatumError):
        return 0


class DrawingMeasures(forms.ModelMultipleChoiceField):
    coverage: dict[str, float]

    def label_from_instance(self, measure: RegisteredMeasure) -> str:
        share = self.coverage[measure.pk]
        known = (
            Message("low_coverage", f"knows {int(100 * share)}% of the words")
            if share < 1
            else "knows every word"
        )
        return described(measure, known)


class GenerateForm(forms.Form):
    count = forms.IntegerField(label="Pairs", min_value=1, max_value=MAX_PAIRS)
    max_uses = forms.IntegerField(label="Most uses of a word", min_value=1, max_value=MAX_PAIRS)
    seed = forms.IntegerField(
        min_value=0, max_value=2**31 - 1, help_text="The same seed gives the same pairs."
    )

    def __init__(self, *args: Any, vocabulary: Vocabulary, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        words, usable = vocabulary.texts, usable_measures(vocabulary.project, vocabulary)
        planned = planned_pairs(project_design(vocabulary.project), words)
        self.initial = {"seed": vocabulary.pair_sets.count(), **planned}
        coverage = {one.pk: _coverage_or_nothing(one, words) for one in usable}
        drawing = widely_covering(coverage)
        self.has_narrow = len(drawing) < len(usable)
        field = self.fields["measures"] = DrawingMeasures(
            RegisteredMeasure.objects.filter(pk__in=coverage),
            initial=drawing,
            label="Measures that draw the pairs",
            help_text="Each draws an equal share, so that the benchmark favours none of them.",
            widget=forms.CheckboxSelectMultiple,
        )
        field.coverage = coverage


class PairForm(forms.Form):
    word1 = forms.CharField(label="First word", max_length=MAX_ITEM_LENGTH)
    word2 = forms.CharField(label="Second word", max_length=MAX_ITEM_LENGTH)


class MeaningField(forms.JSONField):
    def validate(self, value: Any) -> None:
        if value and not (isinstance(value, dict) and set(map(type, value.values())) == {str}):
            raise forms.ValidationError("This is not a term's meaning.", code="invalid")


class StoredPairForm(PairForm):
    """Names a pair that is there already."""

    meaning1, meaning2 = MeaningField(required=False), MeaningField(required=False)
