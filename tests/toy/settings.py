"""The settings of a real site that also has the toy kind."""

from relatum.judgments import kinds
from relatum_site.settings import *  # noqa: F403
from relatum_site.settings import STATICFILES_DIRS, TEMPLATES
from tests.toy import kind

kinds.register(kind.RankingKind())
TEMPLATES[0]["DIRS"].append(kind.TEMPLATES)
STATICFILES_DIRS.append(kind.STATIC)
