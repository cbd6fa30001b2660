from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.text import capfirst

from measures import kinds
from measures.queries import ready_sources
from privacy.models import Release
from relatum.files.lists import split_list
from relatum.privacy.private import MAX_EPSILON
from relatum.privacy.sanitise import REDACTED

MOST_COLUMNS = 300
USES = {
    "": "Drop",
    "protect": "Protect",
    "flat": "Protect, as categories",
    "number": "Protect, as numbers",
    "code": "Protect, as postal codes",
    "dmy": "Protect, as dates, day first",
    "mdy": "Protect, as dates, month first",
    "keep": "Keep unprotected",
}


def _lines(label: str, help_text: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 3})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class SettingsForm(forms.Form):
    """Its fields follow the kind of release, and a table has two more for each column."""

    k = forms.IntegerField(
        label="Smallest group, k",
        initial=5,
        min_value=2,
        max_value=10**6,
        help_text="At least this many records will be alike.",
    )
    method = forms.ChoiceField()
    epsilon = forms.FloatField(
        required=False, min_value=1e-6, max_value=MAX_EPSILON, help_text="For differential privacy."
    )
    whole_taxonomy = forms.BooleanField(
        label="Allow generalisations",
        required=False,
        help_text="A group may then get a broader term that none of its members has.",
    )
    taxonomy = forms.ChoiceField(required=False, help_text="It says which terms are close.")
    corpus = forms.ChoiceField(
        required=False, help_text="It says which terms are rare, and which go together."
    )
    threshold = forms.CharField(
        label="Change all terms as specific as",
        required=False,
        max_length=200,
        help_text="Such as cancer.",
    )
    sensitive = _lines("Sensitive terms", "One per line. These must not be revealed.")
    queries = _lines("Useful queries", "One per line. These should still find their comments.")
    mapping = _lines("Map unknown values", "One per line, as in: hip-hop = rap music")

    _SHOWN = {
        "comments": ("method", "k", "taxonomy", "corpus", "threshold", "sensitive", "queries"),
        "folksonomy": ("k", "taxonomy", "mapping"),
    }

    def __init__(
        self, *args: Any, release: Release, columns: Sequence[str] = (), **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        sources, saved = list(ready_sources(release.project)), release.settings
        taxonomies = {one.id: one.name for one in sources if one.definition.is_single_taxonomy}
        corpora = {one.id: one.name for one in sources if one.kind == kinds.CORPUS.key}
        offered = {"method": release.methods, "taxonomy": taxonomies | {"": "None"}}
        for name, choices in (offered | {"corpus": {"": "None"} | corpora}).items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]
        shown = self._SHOWN.get(
            release.kind, ("method", "k", "epsilon", "whole_taxonomy", "mapping")
        )
        self.fields = {name: self.fields[name] for name in shown}
        self.general, self.names = [self[name] for name in shown], list(columns)[:MOST_COLUMNS]
        self.initial.update(
            {"taxonomy": next(iter(taxonomies), "")}
            | saved
            | {name: "\n".join(saved.get(name, ())) for name in ("sensitive", "queries")}
            | {"mapping": "\n".join(f"{a} = {b}" for a, b in saved.get("mapping", {}).items())}
        )
        uses = USES | {id: f"Protect, with {name}" for id, name in taxonomies.items()}
        before = {column["name"]: column for column in saved.get("columns", ())}
        for at, name in enumerate(self.names):
            usual = "protect" if release.campaign_id and not saved else ""
            self.fields[f"use_{at}"] = forms.ChoiceField(
                label=name,
                choices=uses,
                required=False,
                initial=before.get(name, {}).get("use", usual),
            )
            self.fields[f"public_{at}"] = forms.CharField(
                label=name, required=False, initial=before.get(name, {}).get("public")
            )

    @property
    def uses(self) -> list[forms.BoundField]:
        return [self[f"use_{at}"] for at in range(len(self.names))]

    @property
    def publics(self) -> list[forms.BoundField]:
        return [self[f"public_{at}"] for at in range(len(self.names))]

    def clean_mapping(self) -> dict[str, str]:
        parts = [
            line.rpartition("=")
            for line in self.cleaned_data["mapping"].splitlines()
            if line.strip()
        ]
        if not all(sign for _, sign, _ in parts):
            raise forms.ValidationError("Write each line as: value = term", code="bad_mapping")
        return {value.strip(): term.strip() for value, _, term in parts if term.strip()}

    @property
    def settings(self) -> dict[str, Any]:
        given = self.cleaned_data
        found = {field.name: given[field.name] for field in self.general}
        found |= {name: _terms(found[name]) for name in ("sensitive", "queries") if name in found}
        columns = [
            {"name": name, "use": given[f"use_{at}"], "public": given[f"public_{at}"]}
            for at, name in enumerate(self.names)
        ]
        return found | {"columns": [column for column in columns if column["use"]]}


class ReviewForm(forms.Form):
    """One comment."""

    also_remove = forms.CharField(
        required=False, help_text="Words that were missed, with commas between."
    )
    leave_out = forms.BooleanField(label="Leave this comment out", required=False)

    def __init__(self, *args: Any, number: int, entry: dict[str, Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.prefix = str(number)
        self.number, self.text, self.changes = number, entry["text"], entry["changes"]
        for at, change in enumerate(self.changes):
            choices = {
                change["replacement"]: change["replacement"],
                REDACTED: REDACTED,
                "keep": "Keep it",
            }
            self.fields[f"change_{at}"] = forms.ChoiceField(
                label=change["original"],
                choices=choices,
                help_text=escape(capfirst(change["reason"])),
            )

    @property
    def pieces(self) -> list[str]:
        """The text, cut so that every second piece is one to change."""
        cuts = [
            0,
            *(change[end] for change in self.changes for end in ("start", "end")),
            len(self.text),
        ]
        return [self.text[start:end] for start, end in pairwise(cuts)]

    @property
    def choices(self) -> list[forms.BoundField]:
        return [self[f"change_{at}"] for at in range(len(self.changes))]

    @property
    def decision(self) -> dict[str, Any]:
        given = self.cleaned_data
        chosen = ((given[f"change_{at}"], change) for at, change in enumerate(self.changes))
        return {
            "comment": self.number,
            "replacements": [change["original"] if x == "keep" else x for x, change in chosen],
            "also_remove": _terms(given["also_remove"]),
            "leave_out": given["leave_out"],
        }


def _terms(text: str) -> list[str]:
    """Two terms that were taken for one would both be left in the text, so every comma splits."""
    return split_list(text, is_entry=lambda _: False)
