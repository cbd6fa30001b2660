from projects.models.accounts import ApiToken, SignInLink, User
from projects.models.base import PublicModel, SecretField, StorageKey
from projects.models.jobs import Job
from projects.models.projects import Invitation, Membership, Project, ProjectPart, Role, Upload
from projects.models.results import StoredResult
from projects.models.upkeep import DeletedFolder, Erasure, Pulse

__all__ = [
    "ApiToken",
    "DeletedFolder",
    "Erasure",
    "Invitation",
    "Job",
    "Membership",
    "Project",
    "ProjectPart",
    "PublicModel",
    "Pulse",
    "Role",
    "SecretField",
    "SignInLink",
    "StorageKey",
    "StoredResult",
    "Upload",
    "User",
]
