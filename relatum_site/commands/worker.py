import warnings
from argparse import ArgumentParser, Namespace

import django
from celery.exceptions import SecurityWarning

from relatum_site.celery import app
from relatum_site.commands.options import whole_number


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--concurrency", type=whole_number(1, 64), default=2, help="jobs at a time (2)"
    )


def run(args: Namespace) -> None:
    django.setup()
    # Celery objects to running as root because of pickled messages. Ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={args.concurrency}", *alone])
