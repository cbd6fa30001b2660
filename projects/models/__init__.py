from projects.models.accounts import ApiToken, SignInLink, User
from projects.models.base import PublicModel
from projects.models.jobs import Job
from projects.models.projects import Invitation, Membership, Project, ProjectPart, Role, Upload

__all__ = [
    "ApiToken",
    "Invitation",
    "Job",
    "Membership",
    "Project",
    "ProjectPart",
    "PublicModel",
    "Role",
    "SignInLink",
    "Upload",
    "User",
]
