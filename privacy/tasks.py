from privacy.actions import making, releases
from projects.jobs import job_handler

job_handler(releases.MAKE_RELEASE)(making.make_release)
