from typing import Any

from django import forms

from measures import kinds
from measures.actions.sources import MOST_TOGETHER
from measures.kinds.base import Setting, SourceKind
from measures.queries import ready_sources
from projects.models import Project
from relatum.measures.options import Option
from relatum.measures.registry import MeasureKind


class SourceForm(forms.Form):
    file = forms.FileField()
    name = forms.CharField(
        max_length=60, required=False, help_text="If you leave it empty, the file's name is used."
    )

    def __init__(self, *args: Any, kind: SourceKind, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].help_text = kind.help
        self.fields |= {setting.name: _setting_field(setting) for setting in kind.settings}

    @property
    def settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.cleaned_data.items() if v and k not in self.base_fields}


class CombineForm(forms.Form):
    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["parts"] = forms.ModelMultipleChoiceField(
            ready_sources(project).filter(kind__in=kinds.single_taxonomies()),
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
                    ready.filter(kind__in=kinds.keys_where(lambda one: one.gives_counts)),
                    label="Or count words in",
                    empty_label="Nothing of mine",
                    required=False,
                )
        self.fields["name"] = forms.CharField(
            max_length=120,
            required=False,
            help_text="If you leave it empty, it is made from the options.",
        )

    @property
    def arguments(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        options = {option.name: given.pop(option.name) for option in self.kind.options}
        return given | {"kind": self.kind.name, "options": options}


def _setting_field(setting: Setting) -> forms.Field:
    common: dict[str, Any] = {"label": setting.label, "help_text": setting.help, "required": False}
    if setting.choices:
        return forms.ChoiceField(choices=setting.choices, **common)
    if setting.is_flag:
        return forms.BooleanField(**common)
    widget = forms.TextInput({"placeholder": "Detect"})
    return forms.CharField(max_length=200, widget=widget, **common)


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
