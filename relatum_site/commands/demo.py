from argparse import ArgumentParser, Namespace

from relatum.errors import RelatumError
from relatum.folksonomy.dumps import read_tag_names
from relatum.folksonomy.layout import Columns, open_assignments, plan_rows
from relatum.folksonomy.read import companions
from relatum.folksonomy.sample import BOT, sample_folksonomy
from relatum.tables.files import InputFile
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, say
from relatum_site.demo.client import Client
from relatum_site.demo.study import Outcome, run_study
from relatum_site.processes import wait_for_interrupt
from relatum_site.startup import first_admin_notice, prepare_site
from relatum_site.supervisor import running_site
from relatum_site.web import listen

CAVEAT = "The raters are simulated: this leaderboard shows the workings, and is no finding."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--folksonomy", metavar="FILE", help="(a small synthetic sample)")
    parser.add_argument("--tags", metavar="FILE", help="ids and names, if tags are given as ids")
    parser.add_argument("--port", type=options.whole_number(0, 65535), help="(8000, if it is free)")
    parser.add_argument("--exit", action="store_true", help="stop the site at the end")
    parser.add_argument("--seed", type=options.whole_number(0), default=0)
    options.add_json(parser)


def run(args: Namespace) -> None:
    if args.folksonomy:
        file, bots = InputFile.of(args.folksonomy), []
        # Refuse a file that cannot work before anything is started or stored.
        layout = open_assignments(file)
        plan_rows(layout, Columns(), has_names=True)
        found = companions(layout, args.tags, ())[0]
        names = InputFile.of(found) if found else None
        if names:
            read_tag_names(names)
    elif args.tags:
        raise RelatumError("--tags goes with --folksonomy.")
    else:
        file, names = InputFile.from_bytes("synthetic-sample.tsv", sample_folksonomy()), None
        bots = [BOT]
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
            outcome = run_study(client, file, names, bots=bots, seed=args.seed, say=say)
        finally:
            accounts.revoke_api_token(token=token)
        _report(outcome, as_json=args.json)
        if not args.exit:
            link = site.url + accounts.create_sign_in_link(user=user) + f"?next={outcome.path}"
            say("", f"Look around as the demo's researcher (the link works once):\n  {link}")
            say(*filter(None, [first_admin_notice(site.url)]), "Ctrl-C stops the site.")
            wait_for_interrupt()


def _report(outcome: Outcome, *, as_json: bool) -> None:
    if as_json:
        print_json(
            {
                "pairs": outcome.pairs,
                "ratings": outcome.ratings,
                "simulated": True,
                "note": CAVEAT,
                "leaderboard": outcome.leaderboard,
            }
        )
        say(CAVEAT)
        return
    print(f"\n{outcome.pairs:,} pairs, {outcome.ratings:,} simulated ratings\n")
    header = ("measure", "Spearman", "95% interval", "pairs scored", "on shared pairs", "groups")
    print_table([header, *(list(row.values()) for row in outcome.leaderboard)])
    print(f"\nMeasures that share a letter cannot be told apart.\n{CAVEAT}", flush=True)
