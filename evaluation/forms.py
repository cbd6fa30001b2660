from django import forms

from annotate.models.words import MAX_PAIRS
from evaluation.actions.publishing import as_address
from evaluation.models import Publication
from relatum.words import MAX_WORD_LENGTH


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


class LookupForm(forms.Form):
    word1 = forms.CharField(label="A word", max_length=MAX_WORD_LENGTH)
    word2 = forms.CharField(
        label="Another, if you like", max_length=MAX_WORD_LENGTH, required=False
    )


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
