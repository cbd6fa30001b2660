from typing import Any

from django import forms

from measures.models import Source
from measures.queries import FolksonomyPreview
from projects.actions.uploads import read_once
from projects.pages import as_form_error
from projects.previews import DETECT, FormatForm
from relatum.errors import RelatumError
from relatum.files.lists import read_names, split_list
from relatum.sources.folksonomy.dumps import DUMPS
from relatum.sources.folksonomy.filters import PAPER_BOTS, PAPER_PATTERN, Filters
from relatum.sources.folksonomy.layout import ROLES
from relatum.sources.folksonomy.tag_cells import TAG_SEPARATORS


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Tag assignments",
        help_text="A user, a resource and its tags on each row: CSV, TSV, xlsx, Parquet or JSON "
        "Lines, compressed or not. The dumps of BibSonomy, Delicious, CiteULike, HetRec and "
        "MovieLens are recognised, and so is Stack Exchange's Posts.xml.",
    )
    names = forms.FileField(
        label="Tag names",
        required=False,
        help_text="Only if the tags above are ids, as in Last.fm's data with its tags.dat.",
    )
    bookmark = forms.FileField(label="The bookmark table", required=False)
    bibtex = forms.FileField(label="The bibtex table", required=False)

    @property
    def files_given(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        return {
            "resources": list(filter(None, [given.pop("bookmark"), given.pop("bibtex")]))
        } | given


class LayoutForm(FormatForm):
    layout = forms.TypedChoiceField(
        required=False,
        empty_value=None,
        choices=[DETECT, ("table", "A plain table"), *((n, d.title) for n, d in DUMPS.items())],
    )


class ImportForm(forms.Form):
    name = forms.CharField(max_length=60)
    user_column = forms.ChoiceField(label="User")
    tag_column = forms.ChoiceField(label="Tag")
    resource_column = forms.ChoiceField(label="Resource")
    tag_separator = forms.TypedChoiceField(
        label="Tags in a cell",
        required=False,
        empty_value=None,
        choices=[DETECT, *TAG_SEPARATORS.items()],
    )
    max_post_tags = forms.IntegerField(
        label="Most tags in a post",
        required=False,
        min_value=2,
        max_value=5000,
        help_text="Longer posts do not count for co-occurrence.",
    )
    top = forms.IntegerField(
        label="Tags to keep", min_value=1, max_value=10**7, help_text="The most used ones."
    )
    lowercase = forms.BooleanField(
        label="Ignore case", required=False, help_text="“Rock” and “rock” become one tag."
    )
    paper = forms.BooleanField(
        label="Filter as the Bib100 paper did",
        required=False,
        help_text="Drops tags with spaces or punctuation, such as “hip-hop”, and BibSonomy's bots.",
    )
    pattern = forms.CharField(
        required=False,
        max_length=500,
        empty_value=None,
        help_text=f"A regular expression that a tag must match, such as {PAPER_PATTERN}",
    )
    excluded_users = forms.CharField(
        label="Bots and spammers",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Users to leave out, one per line, exactly as the file names them.",
    )
    excluded_file = forms.FileField(label="A list of more users to leave out", required=False)

    def __init__(
        self, *args: Any, source: Source, preview: FolksonomyPreview, **kwargs: Any
    ) -> None:
        initial = source.settings | {"name": source.name}
        initial["excluded_users"] = "\n".join(initial["excluded_users"])
        for role, at in preview.guessed.items():
            if not initial[f"{role}_column"] and at is not None:
                initial[f"{role}_column"] = at + 1
        super().__init__(*args, **kwargs)
        self.initial = initial
        self.detected = TAG_SEPARATORS.get(preview.tag_separator or "")
        choices = [("", "Choose a column"), *enumerate(preview.table.columns, 1)]
        for role in ROLES:
            self.fields[f"{role}_column"].choices = choices  # type: ignore[attr-defined]

    def clean_pattern(self) -> str | None:
        try:
            return Filters(pattern=self.cleaned_data["pattern"]).pattern
        except RelatumError as error:
            raise as_form_error(error) from error

    def clean_excluded_file(self) -> list[str]:
        file = self.cleaned_data["excluded_file"]
        try:
            return read_names(read_once(file)) if file else []
        except RelatumError as error:
            raise as_form_error(error) from error

    @property
    def settings(self) -> dict[str, Any]:
        settings = {name: value for name, value in self.cleaned_data.items() if name != "name"}
        excluded = split_list(settings["excluded_users"]) + settings.pop("excluded_file")
        settings["max_post_tags"] = settings["max_post_tags"] or Filters.max_post_tags
        if settings.pop("paper"):
            settings["pattern"] = settings["pattern"] or PAPER_PATTERN
            excluded += PAPER_BOTS
        return settings | {"excluded_users": list(dict.fromkeys(excluded))}
