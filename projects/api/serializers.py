from rest_framework import serializers

from projects.api.base import Reference
from projects.models import ApiToken, Invitation, Job, Membership, Project, Role, Upload
from relatum.design.planning import PURPOSES


class ProjectSerializer(serializers.ModelSerializer):
    purpose = serializers.ChoiceField(
        list(PURPOSES),
        required=False,
        write_only=True,
        help_text="For a new project. Later, it is part of the project's plan.",
    )

    class Meta:
        model = Project
        fields = ["id", "name", "description", "purpose", "created_at"]

    def validate_purpose(self, purpose: str) -> str:
        if self.partial:
            raise serializers.ValidationError("Change it in the project's plan.")
        return purpose


class MembershipSerializer(serializers.ModelSerializer):
    email = serializers.EmailField(source="user.email", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "project", "email", "name", "role"]
        read_only_fields = ["project"]


class InvitationSerializer(serializers.ModelSerializer):
    project = Reference(Project, Role.OWNER)
    url = serializers.URLField(read_only=True, help_text="Given once, on creation.")
    made_by = serializers.EmailField(source="made_by.email", read_only=True, allow_null=True)

    class Meta:
        model = Invitation
        fields = ["id", "project", "role", "made_by", "expires_at", "url"]
        read_only_fields = ["expires_at"]


class UploadSerializer(serializers.ModelSerializer):
    project = Reference(Project)
    file = serializers.FileField(write_only=True)

    class Meta:
        model = Upload
        fields = ["id", "project", "file", "name", "size", "sha256", "created_at"]
        read_only_fields = ["name", "size", "sha256"]


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "project", "kind", "state", "progress", "step", "attempt"]
        fields += ["error", "error_code"]
        read_only_fields = fields


class AccountSerializer(serializers.Serializer):
    email = serializers.EmailField(read_only=True)
    name = serializers.CharField(max_length=100)


class TokenSerializer(serializers.ModelSerializer):
    token = serializers.CharField(read_only=True, help_text="Given once, on creation.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "token"]


class EstimatesSerializer(serializers.Serializer):
    """Has a value for each name in `estimates`, and its 95% interval under the name with `_ci`."""

    estimates: tuple[str, ...] = ()

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name in self.estimates:
            fields[name] = serializers.FloatField(allow_null=True, required=False)
            bound = serializers.FloatField(allow_null=True)
            fields[f"{name}_ci"] = serializers.ListField(child=bound, required=False)
        return fields
