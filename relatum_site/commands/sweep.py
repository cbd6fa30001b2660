import time
from argparse import ArgumentParser, Namespace

from relatum_site.startup import prepare_site


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--once", action="store_true", help="sweep once and stop")


def run(args: Namespace) -> None:
    prepare_site()
    from projects.sweep import SWEEP_SECONDS, run_sweep

    run_sweep()
    while not args.once:
        time.sleep(SWEEP_SECONDS)
        run_sweep()
