import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "relatum_site.settings")
application = get_wsgi_application()

# Import every view now, so that the first rater does not wait for it.
get_resolver().check()
