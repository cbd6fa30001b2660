from typing import Any

from django import forms

from annotate.actions.pair_sets import usable_measures
from annotate.models import Campaign, Vocabulary
from annotate.models.words import MAX_PAIRS, MAX_WORDS
from annotate.queries.tags import SHOWS, SORTS
from measures.models import RegisteredMeasure
from projects.actions.uploads import read_once
from relatum.errors import RelatumError, quoted
from relatum.pairs.read import PairList, read_pairs
from relatum.tables.cells import split_cells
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


class PairFileForm(forms.Form):
    file = forms.FileField(
        label="File of pairs", help_text="Two words on each row. Other columns are ignored."
    )

    def clean_file(self) -> PairList:
        try:
            return read_pairs(read_once(self.cleaned_data["file"]))
        except RelatumError as error:
            raise forms.ValidationError(str(error)) from error


class ExamplesField(forms.CharField):
    """Lines of `word, word, rating`."""

    def prepare_value(self, value: Any) -> str:
        if not isinstance(value, list):
            return value
        cells = ([str(example[key]) for key in ("word1", "word2", "rating")] for example in value)
        return "\n".join(", ".join(f'"{c}"' if "," in c else c for c in row) for row in cells)

    def clean(self, value: Any) -> list[dict[str, str | int]]:
        examples: list[dict[str, str | int]] = []
        for line in filter(str.strip, super().clean(value).splitlines()):
            cells = split_cells(line, ",")
            if len(cells) != 3 or not all(cells) or cells[2] not in map(str, range(11)):
                cause = f"{quoted(line)} is not two words and a rating from 0 to 10, with commas."
                raise forms.ValidationError(cause)
            examples.append({"word1": cells[0], "word2": cells[1], "rating": int(cells[2])})
        return examples


class CampaignForm(forms.ModelForm):
    examples = ExamplesField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line: word, word, rating. Use pairs that are not in the study.",
    )

    class Meta:
        model = Campaign
        fields = [
            *("name", "ratings_per_pair", "pairs_per_rater"),
            *("instructions", "examples", "lease_minutes", "simulated"),
        ]
        widgets = {"instructions": forms.Textarea({"rows": 5})}
