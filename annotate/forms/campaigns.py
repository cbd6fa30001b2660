"""A new campaign, and the sections of its settings."""

from collections.abc import Iterator
from typing import Any

from django import forms

from annotate.actions.campaigns import SETTINGS, STOPPING, changeable
from annotate.forms.rows import Column, LabelsField, QuestionsField, RowsField, checked
from annotate.material.languages import LANGUAGES
from annotate.material.shapes import MAX_TEXT_LENGTH
from annotate.material.wording import GROUPS
from annotate.models import Campaign
from annotate.recruiters.exits import OUTCOMES
from relatum.judgments.material import word_names
from relatum.words import listed

_RANGE = [Column("low", "Lowest right", "number"), Column("high", "Highest right", "number")]
_LANGUAGE_HELP = (
    "A tag such as de or pt-BR. There are texts in "
    + listed([f"{name} ({tag.partition('_')[0]})" for tag, name in LANGUAGES.items()])
    + ". All but English are model-translated, and need a native reader."
)


class TextField(forms.CharField):
    """Browsers send CRLF, which would make every saved text look changed."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def _pair_rows(
    campaign: Campaign,
    name: str,
    numbers: list[Column],
    *more: Column,
    **options: Any,
) -> RowsField:
    """A row holds as many pairs as the task shows at once. A scale adds the `numbers`."""
    size, item = campaign.judgment.size, campaign.items.removesuffix("s")
    places = [f"{side} {item}" for side in ("first", "second")]
    if size == 1:
        labels = [place.capitalize() for place in places]
    else:
        pairs = ["Closest pair", *(f"Pair {at}" for at in range(2, size)), "Least close pair"]
        pairs = ["Closer pair", "Other pair"] if size == 2 else pairs
        labels = [f"{pair}: {place}" for pair in pairs for place in places]
    columns = [Column(*named, item) for named in zip(word_names(size), labels, strict=True)]
    columns += [*numbers * campaign.judgment.has_scale, *more]
    return RowsField(name, columns, scale=campaign.scale, **options)


class NewCampaignForm(forms.ModelForm):
    class Meta:
        model = Campaign
        fields = [
            *("name", "kind", "question", "recruiter", "ratings_per_pair", "pairs_per_rater"),
            *("items", "language", "scale_min", "scale_max", "simulated"),
        ]
        labels = {"recruiter": "Raters come from"}
        help_texts = {
            "ratings_per_pair": "When comparing: the comparisons that each pair is in. One "
            "comparison covers two pairs, so 10 per pair cost as much as 5 ratings. In "
            "best-worst scaling: the tuples that each pair is in. 8 cost about as much as 5 "
            "ratings.",
            "recruiter": "A recruiting service starts with consent, practice, checks and equal "
            "work switched on.",
            "language": _LANGUAGE_HELP,
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["items"].required = self.fields["language"].required = False

    @property
    def settings(self) -> dict[str, Any]:
        """What is left empty gets its default."""
        return {name: value for name, value in self.cleaned_data.items() if value != ""}


class SectionForm(forms.ModelForm):
    """Some of a campaign's settings. Those that launching has fixed are shown, but disabled."""

    title: str
    lead: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.add_fields(self.instance)
        for name, field in self.fields.items():
            field.disabled = name in SETTINGS and name not in changeable(self.instance)

    def add_fields(self, campaign: Campaign) -> None:
        """Add what depends on the campaign."""

    @property
    def settings(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name in SETTINGS and not (name in self.fields and self.fields[name].disabled)
        }

    def _add(self, name: str, field: forms.Field, initial: object) -> None:
        self.fields[name] = field
        self.initial = {name: initial, **self.initial}


class NameForm(SectionForm):
    title, lead = "Name", "Imported ratings have no other settings."

    class Meta:
        model = Campaign
        fields = ["name"]


class DesignForm(SectionForm):
    title, lead = "Design", "How much is asked, and on which scale."

    class Meta:
        model = Campaign
        fields = [
            *("name", "question", "kind", "items", "ratings_per_pair", "pairs_per_rater"),
            *("scale_min", "scale_max", "lease_minutes", "max_skips"),
            *("replace_skips", "pad_batches", "simulated"),
        ]

    def add_fields(self, campaign: Campaign) -> None:
        self.fields["kind"].required = self.fields["items"].required = False
        if not campaign.judgment.has_scale:
            del self.fields["scale_min"], self.fields["scale_max"]
        else:
            help_text = "For points between the two ends, such as “somewhat” for 5."
            field = LabelsField(label="Labels on the scale", help_text=help_text)
            self._add("labels", field, campaign.labels)

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or self.instance.kind

    def clean_items(self) -> str:
        return self.cleaned_data["items"] or self.instance.items


class StepsForm(SectionForm):
    title, lead = "Steps", "What raters see before and after the pairs. Each is optional."

    class Meta:
        model = Campaign
        fields = ["consent", "ask_comment"]
        field_classes = {"consent": TextField}
        labels = {"consent": "Consent form"}
        widgets = {"consent": forms.Textarea({"rows": 8, "dir": "auto"})}

    def add_fields(self, campaign: Campaign) -> None:
        self._template_examples = campaign.shown_examples if campaign.examples is None else None
        field = _pair_rows(
            campaign,
            "examples",
            [Column("rating", "Rating", "number")],
            noun="example",
            help_text="Shown with the instructions.",
        )
        self._add("examples", field, campaign.shown_examples)
        field = _pair_rows(
            campaign,
            "practice",
            _RANGE,
            Column("feedback", "Feedback (optional)", "text", required=False),
            noun="practice item",
            help_text="Raters learn at once whether their answer fits. Nothing is stored.",
        )
        self._add("practice", field, campaign.practice)
        help_text = "Raters have two tries to choose every right option."
        field = QuestionsField(
            "comprehension", has_answer=True, label="Comprehension check", help_text=help_text
        )
        self._add("comprehension", field, campaign.comprehension)
        help_text = "Asked at the end. Without options, raters type an answer."
        field = QuestionsField(
            "background", has_answer=False, label="Background questions", help_text=help_text
        )
        self._add("background", field, campaign.background)
        if "comprehension" in campaign.written_for:
            label = "The comprehension check's answers are right for the new task"
            self.fields["reread"] = forms.BooleanField(label=label, required=False)
        self.order_fields(["consent", "examples", "practice", "comprehension", "reread"])

    @property
    def settings(self) -> dict[str, Any]:
        settings = super().settings
        if "examples" in settings and settings["examples"] == self._template_examples:
            del settings["examples"]  # The template's then keep following the scale.
        is_same = settings.get("comprehension") == self.initial["comprehension"]
        if is_same and not self.cleaned_data.get("reread"):
            del settings["comprehension"]  # Saving it would count as having reread it.
        return settings


class QualityForm(SectionForm):
    title = "Checks"
    lead = "They are mixed into each batch, and count towards neither targets nor scores."

    class Meta:
        model = Campaign
        fields = [
            *("attention_checks", "failure_threshold", "repeats", "gold_per_batch"),
            "exclude_failed",
        ]

    def add_fields(self, campaign: Campaign) -> None:
        help_text = "Their answer is clear. Missing gold may flag a rater, but never fails them."
        field = _pair_rows(
            campaign, "gold", _RANGE, noun="gold item", label="Gold pairs", help_text=help_text
        )
        self._add("gold", field, campaign.gold)


class StoppingForm(SectionForm):
    title = "Stopping"
    lead = (
        "Stop before the target, once there are enough ratings. Batches that are already given out "
        "are finished, so release places in small groups if you want to save money. "
        "Retiring single pairs saves ratings, but few raters: the last batches get short, or are "
        "padded."
    )

    class Meta:
        model = Campaign
        fields = STOPPING


class WordingForm(SectionForm):
    title = "Wording"
    lead = "All that raters read. Keep the words in {braces}. Empty a text to restore the default."

    class Meta:
        model = Campaign
        fields = ["language"]
        help_texts = {
            "language": f"{_LANGUAGE_HELP} Saving another language changes all that is still the "
            "template's, and keeps your own edits."
        }

    def add_fields(self, campaign: Campaign) -> None:
        texts = campaign.default_texts | campaign.texts
        own = {key: (label, "") for key, label in campaign.judgment.text_labels.items()}
        self._groups = GROUPS | ({campaign.judgment.label: own} if own else {})
        for group in self._groups.values():
            for key, (label, _) in group.items():
                rows = 6 if key == "instructions" else 1 + len(texts[key]) // 80
                field = TextField(
                    label=label,
                    required=False,
                    max_length=MAX_TEXT_LENGTH,
                    widget=forms.Textarea({"rows": rows, "dir": "auto"}),
                )
                self._add(f"text_{key}", field, texts[key])

    @property
    def groups(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return (
            (name, [self[f"text_{key}"] for key in keys]) for name, keys in self._groups.items()
        )

    def clean(self) -> None:
        given = (item for item in self.cleaned_data.items() if item[0] in self.data)
        texts = {name[5:]: text for name, text in given if name.startswith("text_")}
        self.cleaned_data["texts"] = checked("texts", texts)


class RecruitingForm(SectionForm):
    title, lead = "Recruiting", "Where raters come from, where each outcome sends them, and pay."

    class Meta:
        model = Campaign
        fields = [
            *("recruiter", "id_parameter", "proof_of_work"),
            *("reward", "currency", "minimum_hourly"),
        ]
        labels = {"recruiter": "Raters come from"}

    def add_fields(self, campaign: Campaign) -> None:
        for outcome, (label, _) in OUTCOMES.items():
            for part, name in (("code", "code"), ("url", "URL")):
                field = forms.CharField(label=f"{label}: {name}", required=False)
                self._add(f"{outcome}_{part}", field, campaign.exits.get(outcome, {}).get(part))

    @property
    def settings(self) -> dict[str, Any]:
        settings = super().settings
        if "minimum_hourly" not in self.changed_data:
            del settings["minimum_hourly"]  # The usual one then follows the currency.
        return settings

    @property
    def exits(self) -> Iterator[tuple[forms.BoundField, forms.BoundField]]:
        return ((self[f"{outcome}_code"], self[f"{outcome}_url"]) for outcome in OUTCOMES)

    def clean(self) -> None:
        exits: dict[str, object] = {}
        for outcome, (label, _) in OUTCOMES.items():
            given = {
                part: self.cleaned_data.get(f"{outcome}_{part}", "") for part in ("code", "url")
            }
            exits |= checked("exits", {outcome: given}, place=f"{label}: ")
        self.cleaned_data["exits"] = exits


def sections(campaign: Campaign) -> dict[str, type[SectionForm]]:
    if campaign.imported:
        return {"design": NameForm}
    return {
        "design": DesignForm,
        "steps": StepsForm,
        "quality": QualityForm,
        **({"stopping": StoppingForm} if campaign.judgment.has_scale else {}),
        "wording": WordingForm,
        "recruiting": RecruitingForm,
    }


class ImportForm(forms.Form):
    name = forms.CharField(max_length=100, required=False, help_text="Empty for the file's name.")
    scale_min = forms.IntegerField(
        label="Scale from", required=False, help_text="Empty to take it from the ratings."
    )
    scale_max = forms.IntegerField(
        label="Scale to", required=False, help_text="A rating off the scale is refused."
    )
    simulated = forms.BooleanField(
        required=False, help_text="The raters were a program. Every page and export will say so."
    )


def _amount() -> forms.DecimalField:
    return forms.DecimalField(min_value=0, max_digits=9, decimal_places=2, required=False)


class DecisionForm(forms.Form):
    reason = forms.CharField(max_length=500, required=False)
    bonus, reward = _amount(), _amount()
    total = forms.DecimalField(max_digits=15, decimal_places=2, required=False)
