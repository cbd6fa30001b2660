from typing import Any

from django import forms

from annotate.actions.pair_sets import usable_measures
from annotate.models import Vocabulary
from annotate.models.words import MAX_PAIRS, MAX_WORDS
from annotate.queries.tags import SHOWS, SORTS
from measures.models import RegisteredMeasure
from relatum.words import MAX_WORD_LENGTH


class TagSearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)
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

    @property
    def criteria(self) -> dict[str, Any]:
        """The valid fields that are filled in."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class SuggestForm(forms.Form):
    size = forms.IntegerField(label="Fill up to", initial=122, min_value=2, max_value=MAX_WORDS)
    top = forms.IntegerField(label="From the top", initial=3000, min_value=2)


class GenerateForm(forms.Form):
    count = forms.IntegerField(label="Pairs", initial=100, min_value=1, max_value=MAX_PAIRS)
    max_uses = forms.IntegerField(
        label="Most uses of a word", initial=3, min_value=1, max_value=MAX_PAIRS
    )
    seed = forms.IntegerField(
        min_value=0, max_value=2**31 - 1, help_text="The same seed gives the same pairs."
    )

    def __init__(self, *args: Any, vocabulary: Vocabulary, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"seed": vocabulary.pair_sets.count()}
        usable = [measure.pk for measure in usable_measures(vocabulary)]
        self.fields["measures"] = forms.ModelMultipleChoiceField(
            RegisteredMeasure.objects.filter(pk__in=usable),
            initial=usable,
            label="Measures that draw the pairs",
            help_text="They take turns, so that the benchmark favours none of them.",
            widget=forms.CheckboxSelectMultiple,
        )


class PairForm(forms.Form):
    word1 = forms.CharField(label="First word", max_length=MAX_WORD_LENGTH)
    word2 = forms.CharField(label="Second word", max_length=MAX_WORD_LENGTH)
