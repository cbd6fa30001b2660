from typing import Any

from django import forms

from measures.actions.sources import MOST_TOGETHER
from measures.models import Source
from measures.queries import ready_sources
from projects.models import Project
from relatum.options import Option
from relatum.registry import MeasureKind

FILE_HELP = {
    Source.Kind.TAXONOMY: "MeSH, OBO, SKOS, OWL, a table headed child,parent, or an ARX hierarchy.",
    Source.Kind.CORPUS: "Plain text or JSON lines, or a zip of text files.",
    Source.Kind.VECTORS: "word2vec as text or binary, GloVe, or fastText's .vec, zipped or not.",
    Source.Kind.SCORES: "Two words and your measure's score on each row, higher meaning closer.",
    Source.Kind.COUNTS: "A word and its count on each row, or one of Pedersen's IC files. Choose "
    "it when you register resnik, lin or jiang-conrath.",
}
_DOCUMENTS = [
    ("", "Each file of a zip, or each line of a single file"),
    ("line", "Each line"),
    ("paragraph", "Each paragraph"),
    ("file", "Each file"),
]


def column_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=200,
        widget=forms.TextInput({"placeholder": "Detect"}),
    )


class SourceForm(forms.Form):
    file = forms.FileField()
    name = forms.CharField(max_length=60, required=False, help_text="Left empty, it is the file's.")

    def __init__(self, *args: Any, kind: Source.Kind, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].help_text = FILE_HELP[kind]
        if kind == Source.Kind.TAXONOMY:
            self.fields["no_measures"] = forms.BooleanField(
                label="Only for anonymising",
                required=False,
                help_text="It then adds no measures to the results.",
            )
        elif kind == Source.Kind.CORPUS:
            self.fields["documents"] = forms.ChoiceField(
                label="A document is", choices=_DOCUMENTS, required=False
            )
        elif kind == Source.Kind.SCORES:
            self.fields["score_column"] = column_field("The score's column, by header or number")

    @property
    def settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.cleaned_data.items() if v and k not in self.base_fields}


class CombineForm(forms.Form):
    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["parts"] = forms.ModelMultipleChoiceField(
            ready_sources(project).filter(kind__in=Source.TAXONOMIES),
            label="Taxonomies",
            help_text=f"Two to {MOST_TOGETHER}. Words that none of them holds together are "
            "compared through their matching ancestors.",
            widget=forms.CheckboxSelectMultiple,
        )
        self.fields["name"] = forms.CharField(max_length=60, required=False)


class MeasureForm(forms.Form):
    """A source, a name, and the options of one kind of measure."""

    def __init__(self, *args: Any, project: Project, kind: MeasureKind, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        ready = ready_sources(project)
        self.sources = ready.filter(pk__in=[source.pk for source in ready if kind in source.suited])
        self.kind = kind
        self.fields["source"] = forms.ModelChoiceField(self.sources, empty_label=None)
        for option in kind.options:
            self.fields[option.name] = _field(option)
            if option.name == "ic":
                self.fields["counts"] = forms.ModelChoiceField(
                    ready.filter(kind__in=Source.COUNTED),
                    label="Or count words in",
                    empty_label="Nothing of mine",
                    required=False,
                )
        self.fields["name"] = forms.CharField(
            max_length=120, required=False, help_text="Left empty, it is made from the options."
        )

    @property
    def arguments(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        options = {option.name: given.pop(option.name) for option in self.kind.options}
        return given | {"kind": self.kind.name, "options": options}


def _field(option: Option) -> forms.Field:
    common: dict[str, Any] = {
        "label": option.label,
        "help_text": option.help,
        "initial": option.default,
    }
    if option.choices:
        return forms.ChoiceField(choices=[(one, one) for one in option.choices], **common)
    if isinstance(option.default, bool):
        return forms.BooleanField(required=False, **common)
    if isinstance(option.default, float):
        return forms.FloatField(min_value=0, max_value=1, **common)
    return forms.IntegerField(min_value=1, max_value=option.most, **common)
