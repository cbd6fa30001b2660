import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from relatum.errors import InputError, RelatumError, quoted
from relatum.files.input_file import InputFile
from relatum.files.pairs import read_pairs
from relatum.files.text import text_lines
from relatum.judgments.kinds import KINDS
from relatum.judgments.ratings.read import RATINGS
from relatum_site.commands import options
from relatum_site.commands.output import print_json, say, tell, warn
from relatum_site.startup import adding_to_project, chosen_project, prepare_site, site_url

if TYPE_CHECKING:
    from annotate.models import Campaign

_PASSED_ON = (
    *("ratings_per_pair", "pairs_per_rater", "lease_minutes", "question", "recruiter"),
    *("language", "items", "proof_of_work"),
    *("attention_checks", "repeats", "simulated", "min_ratings", "replace_skips", "max_skips"),
)


def configure(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{create,import,ratings,simulate}")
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
    create.add_argument("--question", choices=["relatedness", "similarity"], default="relatedness")
    create.add_argument("--items", choices=["words", "sentences"], help="(as the pairs look)")
    create.add_argument("--language", metavar="TAG", help="of the raters' texts, such as de (en)")
    tasks = create.add_mutually_exclusive_group()
    tasks.add_argument("--kind", choices=list(KINDS), default="rating", help="the task (rating)")
    tasks.add_argument("--comparative", action="store_true", help="ask which pair is closer")
    create.add_argument("--recruiter", choices=["open", "prolific"], default="open")
    create.add_argument("--consent", metavar="FILE", help="a consent form, as plain text")
    create.add_argument(
        "--safeguards",
        action="store_true",
        help="for Prolific: add practice and checks, as the pages do; it needs --consent",
    )
    create.add_argument(
        "--proof-of-work", action="store_true", help="for an open link: slow down scripts"
    )
    create.add_argument("--pad", action="store_true", help="fill a short last batch with surplus")
    create.add_argument("--replace-skips", action="store_true", help="give other pairs for skips")
    create.add_argument(
        "--max-skips",
        type=options.whole_number(0, 10_000),
        default=0,
        metavar="N",
        help="retire a pair that so many raters skip (never)",
    )
    for name in ("--attention-checks", "--repeats"):
        few = options.whole_number(0, 50)
        create.add_argument(name, type=few, default=0, metavar="N", help="in each batch (0)")
    rules = create.add_mutually_exclusive_group()
    rules.add_argument("--stop-at-reliability", type=options.number(0.5, 0.999), metavar="R")
    rules.add_argument("--retire-at-margin", type=options.number(0.01, 10), metavar="POINTS")
    least = options.whole_number(2, 10_000)
    create.add_argument("--min-ratings", type=least, default=10, metavar="N", help="for those (10)")
    create.set_defaults(action=_create)

    imported = commands.add_parser("import", help="make a campaign of ratings from elsewhere")
    imported.add_argument("file", metavar="RATINGS", help="as for `relatum agreement`")
    imported.set_defaults(action=_import)
    for command in (create, imported):
        command.add_argument("--scale", type=int, nargs=2, metavar=("LOW", "HIGH"))
        command.add_argument("--name", help="(the file's name)")
        command.add_argument("--project", metavar="ID", help="(a new project, which admins see)")
        command.add_argument("--simulated", action="store_true", help="its raters are not people")
        options.add_json(command)
    options.add_table_format(create)
    options.add_table_format(imported, RATINGS.corrections)

    ratings = commands.add_parser("ratings", help="print the counted ratings as CSV")
    ratings.add_argument("id", metavar="ID")
    layouts = [layout for kind in KINDS.values() for layout in kind.layouts]
    ratings.add_argument("--layout", choices=layouts, help="for best-worst: another tool's columns")
    ratings.set_defaults(action=_ratings)

    simulate = commands.add_parser(
        "simulate", help="let simulated raters fill a simulated campaign"
    )
    simulate.add_argument("id", metavar="ID", help="or the campaign's link")
    simulate.add_argument("--raters", type=count, metavar="N", help="(as many as it takes)")
    simulate.add_argument("--seed", type=options.whole_number(0), default=0)
    options.add_json(simulate)
    simulate.set_defaults(action=_simulate)


def run(args: Namespace) -> None:
    args.action(args)


def _create(args: Namespace) -> None:
    listed = read_pairs(args.file, table_format=options.table_format(args))
    say(f"read {listed.reading}")
    low, high = args.scale or (0, 10)
    if not 0 <= low < high <= 10:
        raise RelatumError(
            "A scale for raters lies within 0 to 10, such as --scale 1 7.", code="bad_scale"
        )
    if args.safeguards and not (args.consent and args.recruiter == "prolific"):
        raise RelatumError(
            "--safeguards needs --recruiter prolific, and a form with --consent.",
            code="flag_needs_another",
        )
    if args.proof_of_work and args.recruiter != "open":
        raise RelatumError("--proof-of-work needs --recruiter open.", code="flag_needs_another")
    consent = ""
    if args.consent:
        form = InputFile.of(args.consent)
        consent = "\n".join(line for _, line in text_lines(form)).strip()
        if not consent:
            raise InputError(form.name, "the file is empty.", code="empty_file")
    prepare_site()

    from annotate.actions import campaigns, pair_sets, states
    from annotate.queries.checklist import problems
    from annotate.queries.links import entry_url
    from annotate.queries.plan import campaign_plan

    name, kind = _name(args), "comparison" if args.comparative else args.kind
    rows = campaigns.rows_needed(len(listed.pairs), kind, args.ratings_per_pair)
    with adding_to_project(args.project, name=name, rows=rows) as (project, to_undo):
        pair_set, notes = pair_sets.import_pair_set(project=project, name=name, given=listed)
        to_undo(pair_sets.delete_pair_set, pair_set=pair_set)
        warn(notes)
        campaign = campaigns.create_campaign(
            pair_set=pair_set,
            name=name,
            kind=kind,
            scale_min=low,
            scale_max=high,
            consent=consent,
            pad_batches=args.pad or args.safeguards,
            failure_threshold=1 if args.attention_checks == 1 else 2,
            with_safeguards=args.safeguards,
            **_stopping(args),
            **{setting: value for setting in _PASSED_ON if (value := getattr(args, setting))},
        )
        to_undo(campaigns.delete_draft, campaign=campaign)
        states.change_state(campaign=campaign, step="launch")
    url = site_url() + campaign.rater_path
    warn(problem.detail for problem in problems(campaign, link=url))
    entry, places = entry_url(campaign, url), campaign_plan(campaign).places
    codes = {outcome: way_out["code"] for outcome, way_out in campaign.exits.items()}
    if args.json:
        made = {"id": campaign.id, "code": campaign.code, "url": url, "project": project.id}
        print_json(made | {"entry_url": entry, "places": places, "codes": codes})
        return
    print(f"Campaign {campaign.id} is open, with {places:,} places. Raters join at {entry}")
    for outcome, code in codes.items():
        print(f"  {code}  {outcome}")


def _import(args: Namespace) -> None:
    prepare_site()
    from annotate.actions.imports import read_judgments, store_judgments
    from projects.waiting import finish_jobs

    (low, high), file, name = args.scale or (None, None), InputFile.of(args.file), _name(args)
    table_format = options.table_format(args)
    read = read_judgments(file, table_format=table_format, scale_min=low, scale_max=high)
    project = chosen_project(args.project, name=name)
    campaign = store_judgments(
        read, project=project, file_name=file.name, name=name, simulated=args.simulated
    )
    finish_jobs(subject=campaign.id)
    tell(read)
    url = site_url() + campaign.get_absolute_url()
    if args.json:
        print_json({"id": campaign.id, "url": url, "project": campaign.project_id})
    else:
        print(f"Campaign {campaign.id} holds the ratings. Its dashboard is at {url}")


def _stopping(args: Namespace) -> dict[str, Any]:
    if args.stop_at_reliability:
        return {"stop_rule": "reliability", "target_reliability": args.stop_at_reliability}
    if args.retire_at_margin:
        return {"stop_rule": "precision", "target_margin": args.retire_at_margin}
    return {}


def _name(args: Namespace) -> str:
    return (args.name or Path(args.file).stem)[:100]


def _ratings(args: Namespace) -> None:
    campaign = _find(args.id)
    from annotate.queries.exports import campaign_ratings_file

    sys.stdout.buffer.write(campaign_ratings_file(campaign, "csv", args.layout))


def _simulate(args: Namespace) -> None:
    campaign = _find(args.id)
    from annotate.actions.simulation import simulate_raters

    rng = np.random.default_rng(args.seed)
    raters = simulate_raters(campaign=campaign, rng=rng, most=args.raters)
    if args.json:
        print_json({"id": campaign.id, "raters": raters, "simulated": True})
    else:
        print(f"Simulated raters who took part: {raters:,}. Their answers are not a real result.")


def _find(id: str) -> "Campaign":
    """By its id, or by the address of its page or its link for raters."""
    prepare_site()
    from django.db.models import Q

    from annotate.models import Campaign

    key = found[1] if (found := re.search(r"/(?:campaigns|rate)/(\w+)", id)) else id
    campaign = Campaign.objects.filter(Q(pk=key) | Q(code=key)).first()
    if campaign is None:
        raise RelatumError(f"There is no campaign {quoted(id)}.", code="unknown_campaign")
    return campaign
