from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.forms.renderers import TemplatesSetting
from django.utils.html import format_html

from projects.models import ApiToken, Project, Role
from relatum.design.planning import PURPOSES


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That email address and password do not match an account."
    }


class NameForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autocomplete": "name"}))


class AccountForm(NameForm):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        strip=False,
        validators=[password_validation.validate_password],
        help_text="At least 10 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ForgottenForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "description"]
        labels = {"name": "Project name"}
        widgets = {"description": forms.Textarea({"rows": 2})}


def described(label: object, detail: str) -> str:
    """The label of a choice, with a line of detail under it."""
    return format_html('<span>{}<small class="block">{}</small></span>', label, detail)


class PurposeField(forms.ChoiceField):
    """What a study is for. Left empty, it is the first choice."""

    def __init__(self) -> None:
        super().__init__(
            label="What is the study for?",
            choices={key: described(p.title, p.description) for key, p in PURPOSES.items()},
            initial="choose",
            required=False,
            widget=forms.RadioSelect({"class": "options"}),
        )

    def clean(self, value: Any) -> str:
        return super().clean(value) or self.initial


class NewProjectForm(ProjectForm):
    purpose = PurposeField()

    field_order = ["name", "purpose"]


class DeletionForm(forms.Form):
    name = forms.CharField(
        label="To confirm, type the project's name", widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, *args: Any, project: Project, **options: Any) -> None:
        super().__init__(*args, **options)
        self.project = project

    def clean_name(self) -> None:
        if self.cleaned_data["name"].split() != self.project.name.split():
            raise forms.ValidationError("That is not this project's name.", code="wrong_name")


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.EDITOR)


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What is the token for?"}
