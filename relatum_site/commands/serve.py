from argparse import ArgumentParser, Namespace

from relatum_site.commands.options import whole_number
from relatum_site.startup import first_admin_notice, prepare_site
from relatum_site.supervisor import listen, running_site


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=whole_number(0, 65535), default=8000, help="(8000)")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")


def run(args: Namespace) -> None:
    listener = listen(args.host, args.port)
    prepare_site()
    with running_site(listener) as site:
        print(f"Relatum is running at {site.url}/ (Ctrl-C stops it).", flush=True)
        if notice := first_admin_notice(site.url):
            print(notice, flush=True)
        site.wait()
