from django import forms

from measures.forms.measures import column_field
from relatum.words import MAX_WORD_LENGTH


class BenchmarkForm(forms.Form):
    file = forms.FileField(
        help_text="Two words and people's score on each row. RG65, MC30, WS-353, MTurk, MEN and "
        "SimLex load as their publishers wrote them."
    )
    name = forms.CharField(
        max_length=100, required=False, help_text="Left empty, it is recognised, or the file's."
    )
    skip_identical = forms.BooleanField(
        label="Leave out pairs of a word with itself",
        required=False,
        help_text="Such as WS-353's tiger / tiger, as the Bib100 study did.",
    )
    word1_column = column_field("First word")
    word2_column = column_field("Second word")
    score_column = column_field("Score")


class LookupForm(forms.Form):
    word1 = forms.CharField(label="A word", max_length=MAX_WORD_LENGTH)
    word2 = forms.CharField(
        label="Another, if you like", max_length=MAX_WORD_LENGTH, required=False
    )
