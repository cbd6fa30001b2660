import os
import signal
import warnings
from argparse import ArgumentParser, Namespace

import django
from celery.exceptions import SecurityWarning
from celery.signals import worker_process_init, worker_ready

from relatum_site.celery import app
from relatum_site.commands.options import whole_number
from relatum_site.processes import end_with_parent, supervised, wait_for_interrupt, workers
from relatum_site.startup import prepare_site

_NICENESS = 5
"""Jobs yield the processor to raters, but not so far that one stalls while it holds a lock."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        choices=("quick", "long"),
        help="quick: pairs and scoring; long: imports, analyses and releases (a worker for each)",
    )
    parser.add_argument(
        "--concurrency",
        type=whole_number(1, 64),
        default=2,
        help="jobs at a time in each queue (2)",
    )


def run(args: Namespace) -> None:
    concurrency = f"--concurrency={args.concurrency}"
    if args.queue is None:
        prepare_site()
        with supervised(workers(concurrency)):
            wait_for_interrupt()
        return
    if end_with_parent():
        django.setup()
    else:
        prepare_site()
    from projects.jobs import queue_name

    # Celery objects to running as root because of pickled messages. Ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Celery overrides nohup, and answers a hangup by running this program again, by a wrong path.
    on_hangup = signal.getsignal(signal.SIGHUP)
    for started in (worker_ready, worker_process_init):
        started.connect(lambda **_: signal.signal(signal.SIGHUP, on_hangup), weak=False)
    worker_process_init.connect(lambda **_: os.nice(_NICENESS), weak=False)
    queue = f"--queues={queue_name(is_long=args.queue == 'long')}"
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", queue, concurrency, *alone])
