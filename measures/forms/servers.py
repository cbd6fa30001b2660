from typing import Any

from django import forms

from measures.actions.servers import prepare_server
from measures.models import ModelServer
from projects.pages import refusals_on

_SHOWN = ("name", "address", "embedding_models", "chat_models")


class ModelServerForm(forms.ModelForm):
    new_key = forms.CharField(
        label="Key",
        required=False,
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is stored encrypted, and never shown again. Leave it empty to keep the one "
        "that is stored, or if the server needs none.",
    )
    drop_key = forms.BooleanField(label="Remove the stored key", required=False)

    class Meta:
        model = ModelServer
        fields = _SHOWN
        widgets = {name: forms.Textarea({"rows": 3}) for name in _SHOWN[2:]}

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors:
            vars(self.instance).update({name: given[name] for name in _SHOWN})
            with refusals_on(self):
                prepare_server(
                    server=self.instance, key=given["new_key"], drop_key=given["drop_key"]
                )
                given["address"] = self.instance.address
        return given
