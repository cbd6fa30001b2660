import threading
from argparse import ArgumentParser, Namespace

from relatum_site.startup import prepare_site


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--once", action="store_true", help="sweep once and stop")


def run(args: Namespace) -> None:
    prepare_site()
    from projects.sweep import keep_sweeping, run_sweep

    if args.once:
        run_sweep()
    else:
        keep_sweeping(threading.Event())
