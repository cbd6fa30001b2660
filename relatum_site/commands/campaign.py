import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from relatum.errors import RelatumError, quoted
from relatum.pairs.read import read_pairs
from relatum_site.commands import options
from relatum_site.commands.output import print_json, warn
from relatum_site.startup import prepare_site, site_url


def configure(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{create,ratings}")
    create = commands.add_parser("create", help="open a campaign on a file of pairs")
    create.add_argument("file", metavar="PAIRS", help="two words on each row")
    count = options.whole_number(1, 10_000)
    create.add_argument("--ratings-per-pair", type=count, default=26, metavar="N", help="(26)")
    create.add_argument("--pairs-per-rater", type=count, default=50, metavar="M", help="(50)")
    create.add_argument(
        "--lease-minutes",
        type=options.whole_number(1, 1440),
        default=30,
        metavar="MINUTES",
        help="how long an idle rater's pairs are held (30)",
    )
    create.add_argument("--name", help="(the file's name)")
    create.add_argument("--project", metavar="ID", help="(a new project, which admins see)")
    create.add_argument("--simulated", action="store_true", help="its raters will not be people")
    options.add_json(create)
    options.add_table_format(create)
    create.set_defaults(action=_create)
    ratings = commands.add_parser("ratings", help="print the counted ratings as CSV")
    ratings.add_argument("id", metavar="ID")
    ratings.set_defaults(action=_ratings)


def run(args: Namespace) -> None:
    args.action(args)


def _create(args: Namespace) -> None:
    listed = read_pairs(args.file, table_format=options.table_format(args))
    warn(listed.notes)
    prepare_site()
    from django.db import transaction

    from annotate.actions import campaigns, pair_sets
    from projects.actions.projects import create_project
    from projects.models import Project

    name = (args.name or Path(args.file).stem)[:100]
    with transaction.atomic():
        if not args.project:
            project = create_project(name=name, owner=None)
        elif found := Project.objects.filter(pk=args.project).first():
            project = found
        else:
            raise RelatumError(f"There is no project {quoted(args.project)}.")
        campaign = campaigns.create_campaign(
            pair_set=pair_sets.create_pair_set(project=project, name=name, pairs=listed.pairs),
            name=name,
            ratings_per_pair=args.ratings_per_pair,
            pairs_per_rater=args.pairs_per_rater,
            lease_minutes=args.lease_minutes,
            simulated=args.simulated,
        )
        campaigns.change_state(campaign=campaign, step="launch")
    url = site_url() + campaign.rater_path
    if args.json:
        print_json({"id": campaign.id, "code": campaign.code, "url": url, "project": project.id})
    else:
        print(f"Campaign {campaign.id} is open. Raters join at {url}")


def _ratings(args: Namespace) -> None:
    prepare_site()
    from annotate.models import Campaign
    from annotate.queries.exports import campaign_ratings_file

    campaign = Campaign.objects.filter(pk=args.id).first()
    if campaign is None:
        raise RelatumError(f"There is no campaign {quoted(args.id)}.")
    sys.stdout.buffer.write(campaign_ratings_file(campaign, "csv"))
