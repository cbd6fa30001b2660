from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from projects.models import Job, Membership, Project, User

admin.site.unregister(Group)


class ReadOnlyAdmin(admin.ModelAdmin):
    """For rows whose rules live in actions, which the admin's forms would go round."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    ordering = ["email"]
    list_display = ["email", "name", "is_superuser", "is_active", "last_login"]
    list_filter = ["is_superuser", "is_active"]
    search_fields = ["email", "name"]
    filter_horizontal = []
    fieldsets = [(None, {"fields": ["email", "name", "password", "is_active", "is_superuser"]})]
    add_fieldsets = ((None, {"fields": ["email", "name", "password1", "password2"]}),)


@admin.register(Project)
class ProjectAdmin(ReadOnlyAdmin):
    list_display = ["name", "id", "created_at"]
    search_fields = ["name", "id"]


@admin.register(Membership)
class MembershipAdmin(admin.ModelAdmin):
    list_display = ["project", "user", "role"]


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["kind", "project", "state", "attempt", "created_at", "error"]
    list_filter = ["state", "kind"]
