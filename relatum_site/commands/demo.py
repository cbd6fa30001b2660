import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import fill

from relatum.errors import RelatumError
from relatum.files.input_file import InputFile
from relatum.sources.folksonomy.dumps import read_tag_names
from relatum.sources.folksonomy.layout import Columns, open_assignments, plan_rows
from relatum.sources.folksonomy.read import companions
from relatum.sources.folksonomy.sample import BOT, sample_folksonomy
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_prediction, print_verdict, say
from relatum_site.demo.client import Client
from relatum_site.demo.study import Data, Outcome, run_study
from relatum_site.processes import wait_for_interrupt
from relatum_site.startup import first_admin_notice, prepare_site
from relatum_site.supervisor import running_site
from relatum_site.web import listen

_PUBLISHED = {
    "user taggedartists": "Last.fm",
    "user taggedbookmarks": "Delicious",
    "user taggedmovies": "MovieLens",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--folksonomy", metavar="FILE", help="(a small synthetic sample)")
    parser.add_argument("--tags", metavar="FILE", help="ids and names, if tags are given as ids")
    parser.add_argument("--port", type=options.whole_number(0, 65535), help="(8000, if it is free)")
    parser.add_argument("--exit", action="store_true", help="stop the site at the end")
    parser.add_argument("--seed", type=options.whole_number(0), default=0)
    options.add_json(parser)


def run(args: Namespace) -> None:
    data = _data(args)
    try:
        listener = listen("127.0.0.1", 8000 if args.port is None else args.port)
    except RelatumError:
        if args.port is not None:
            raise
        listener = listen("127.0.0.1", 0)

    say("Starting a web server and a worker ...")
    prepare_site()
    from projects.actions import accounts

    with running_site(listener) as site:
        user = accounts.demo_user()
        token, secret = accounts.create_api_token(user=user, name="Demo")
        try:
            client = Client(site.local_url, secret)
            outcome = run_study(client, data, seed=args.seed, say=say)
        finally:
            accounts.revoke_api_token(token=token)
        _report(outcome, data, as_json=args.json)
        if not args.exit:
            link = site.url + accounts.create_sign_in_link(user=user) + f"?next={outcome.path}"
            say("", f"Look around as the demo's researcher (the link works once):\n  {link}")
            say(*filter(None, [first_admin_notice(site.url)]), "Ctrl-C stops the site.")
            wait_for_interrupt()


def _data(args: Namespace) -> Data:
    if not args.folksonomy:
        if args.tags:
            raise RelatumError("--tags goes with --folksonomy.", code="flag_needs_another")
        file = InputFile.from_bytes("synthetic-sample.tsv", sample_folksonomy())
        return Data("Everyday topics (synthetic)", file, bots=[BOT], is_sample=True)
    # Refuse a file that cannot work before anything is started or stored.
    layout = open_assignments(file := InputFile.of(args.folksonomy))
    plan_rows(layout, Columns(), has_names=True)
    found = companions(layout, args.tags, ())[0]
    names = InputFile.of(found) if found else None
    if names:
        read_tag_names(names)
    return Data(readable_name(file, layout.title), file, names)


def readable_name(file: InputFile, dump: str | None) -> str:
    """From the file's name or, where a publisher gives all users the same, from the data set's."""
    stem = Path(file.name).name.partition(".")[0]
    words = " ".join(re.findall(r"[^\W_]+", stem)).lower()
    if known := _PUBLISHED.get(words):
        return f"{known} tags"
    words = " ".join(word for word in words.split() if word not in ("posts", "tags", "tas"))
    return f"{words[:50].strip().capitalize() or dump or 'Your'} tags"


def _report(outcome: Outcome, data: Data, *, as_json: bool) -> None:
    caveat = data.caveat
    if as_json:
        shown = {name: value for name, value in vars(outcome).items() if name != "path"}
        print_json(shown | {"simulated": True, "note": caveat})
        say(caveat)
        return
    print(f"\n{outcome.pairs:,} pairs, {outcome.ratings:,} simulated ratings\n")
    print_verdict(outcome.verdict)
    print(f"\n{fill(caveat, 100)}", flush=True)
    if outcome.tag_prediction:
        real = "" if data.is_sample else ", so this is a real result"
        print(f"\nTag prediction needs no raters{real}:\n")
        print_prediction(outcome.tag_prediction)
