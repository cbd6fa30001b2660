from typing import Any

from django import forms

from annotate.models import Campaign
from annotate.models.words import MAX_PAIRS
from evaluation.actions.models import usual_campaign
from evaluation.actions.publishing import as_address
from evaluation.actions.word_lists import MOST_NEIGHBOURS
from evaluation.models import Publication
from projects.models import Project
from relatum.evaluation.contrast.matching import MATCHES
from relatum.words import MAX_ITEM_LENGTH


class BenchmarkForm(forms.Form):
    name = forms.CharField(
        max_length=100,
        required=False,
        help_text="Leave it empty for a known benchmark's usual name, or the file's name.",
    )
    skip_identical = forms.BooleanField(
        label="Leave out pairs of a word with itself",
        required=False,
        help_text="Such as WS-353's tiger / tiger, as the Bib100 paper did.",
    )


class ExtensionForm(forms.Form):
    pairs = forms.IntegerField(min_value=1, max_value=MAX_PAIRS, required=False)


class CompareForm(forms.Form):
    other = forms.CharField(max_length=40, required=False)
    match = forms.ChoiceField(choices=list(MATCHES.items()), required=False)


class SplitForm(forms.Form):
    question = forms.IntegerField(min_value=1, required=False)
    first = forms.IntegerField(min_value=1, required=False)
    second = forms.IntegerField(min_value=1, required=False)


class LookupForm(forms.Form):
    word1 = forms.CharField(label="A word", max_length=MAX_ITEM_LENGTH)
    word2 = forms.CharField(
        label="Another, if you like", max_length=MAX_ITEM_LENGTH, required=False
    )


class CallsForm(forms.Form):
    calls = forms.IntegerField(min_value=0, max_value=10**7)


class ModelForm(forms.Form):
    model = forms.CharField(error_messages={"required": "Choose a model."})

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["prefix"] = forms.CharField(
            label="Put before each word, for embeddings from a server",
            max_length=200,
            required=False,
            help_text="Some models expect one, such as “query:” for E5.",
        )
        self.fields["campaign"] = forms.ModelChoiceField(
            Campaign.objects.filter(project=project, pilot_of=None),
            label="A judge gets the instructions of",
            empty_label=f"The campaign “{usual}”"
            if (usual := usual_campaign(project))
            else "A new campaign",
            required=False,
        )


class WordListForm(forms.Form):
    words = forms.CharField(required=False)
    count = forms.IntegerField(
        label="Closest words for each", initial=10, min_value=1, max_value=MOST_NEIGHBOURS
    )


class ThresholdForm(forms.Form):
    threshold = forms.FloatField(required=False)


class SuggestionForm(forms.Form):
    tags = forms.CharField(label="A post's tags, with commas between them", max_length=5000)
    by = forms.CharField(required=False)


class AddressField(forms.URLField):
    widget = forms.TextInput  # A browser would refuse a DOI in a field for URLs.

    def to_python(self, value: str | None) -> str | None:
        return super().to_python(as_address(value or ""))


class PublicationForm(forms.ModelForm):
    url = AddressField(
        label="Home page",
        required=False,
        max_length=200,
        assume_scheme="https",
        help_text="A web address or a DOI. Leave it empty to use the public page on this site.",
    )

    class Meta:
        model = Publication
        fields = ["title", "authors", "licence", "description", "url"]
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("authors", "description")}
