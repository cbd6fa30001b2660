from celery import Celery, signals

app = Celery("relatum")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.setup_logging.connect
def keep_our_logging(**_: object) -> None:
    """Celery sets up its own unless this signal has a receiver."""
