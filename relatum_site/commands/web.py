import socket
from argparse import SUPPRESS, ArgumentParser, Namespace

import django

from relatum_site.commands.options import whole_number
from relatum_site.processes import end_with_parent
from relatum_site.startup import prepare_site
from relatum_site.web import WebServer, listen, local_address


def add_server(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=whole_number(0, 65535), default=8000, help="(8000)")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
    parser.add_argument(
        "--processes",
        type=whole_number(1, 64),
        default=2,
        help="processes for requests; use one per core (2)",
    )


def configure(parser: ArgumentParser) -> None:
    add_server(parser)
    parser.add_argument("--fd", type=int, help=SUPPRESS)  # The socket that `serve` holds.


def run(args: Namespace) -> None:
    end_with_parent()
    if args.fd is None:
        listener = listen(args.host, args.port)
        prepare_site()
        print("Listening at http://{}:{}/".format(*local_address(listener)), flush=True)
    else:
        listener = socket.socket(fileno=args.fd)
        django.setup()
    WebServer(listener, processes=args.processes).run()
