from argparse import ArgumentParser, Namespace

from relatum_site.commands.web import add_server
from relatum_site.processes import wait_for_interrupt
from relatum_site.startup import first_admin_notice, prepare_site
from relatum_site.supervisor import running_site
from relatum_site.web import listen


def configure(parser: ArgumentParser) -> None:
    add_server(parser)


def run(args: Namespace) -> None:
    listener = listen(args.host, args.port)
    prepare_site()
    with running_site(listener, processes=args.processes) as site:
        behind = f", behind a proxy to {site.local_url}" if site.url != site.local_url else ""
        print(f"Relatum is running at {site.url}/{behind} (Ctrl-C stops it).", flush=True)
        if notice := first_admin_notice(site.url):
            print(notice, flush=True)
        wait_for_interrupt()
