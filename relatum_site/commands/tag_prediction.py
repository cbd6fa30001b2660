import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from relatum.evaluation.tag_prediction import predict_tags
from relatum.measures.predictors import PREDICTORS
from relatum.measures.protocol import Measure
from relatum.measures.registry import MEASURE_KINDS
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum_site.commands import measuring, options
from relatum_site.commands.output import print_json, print_prediction, progress_bar, say

_USUAL = [name for name, kind in MEASURE_KINDS.items() if kind.usual and kind.needs == "folksonomy"]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folksonomy", metavar="FOLKSONOMY", help="users' tags on resources")
    parser.add_argument(
        "--seed", type=options.whole_number(0), default=0, help="for the split and the hidden tags"
    )
    options.add_json(parser)
    measuring.add_measures(parser, folksonomy=False)
    options.add_table_format(parser)
    parser.epilog = f"Always tested: {', '.join(PREDICTORS)}. With no measure: {', '.join(_USUAL)}."


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    sources = measuring.Sources(args, None)
    named = [name for name in args.measure if name not in PREDICTORS]
    has_own = args.scores or args.plugin or args.model
    specs = named if args.measure or has_own else _USUAL
    makers = sources.asked_for(specs) if specs or has_own else {}
    folksonomy = options.read_folksonomy(args.folksonomy, args, options.table_format(args))
    sources.words = folksonomy.tags

    def build(make: measuring.Maker, training: Folksonomy) -> Measure:
        sources.folksonomy = training
        return make()

    with progress_bar() as progress:
        builders = {name: partial(build, make) for name, make in makers.items()}
        found = predict_tags(folksonomy, builders, args.seed, progress=progress)
    (print_json if args.json else print_prediction)(found.as_json())
    if found.left_out:
        say(*(f"relatum: {name}: {why}" for name, why in found.left_out.items()))
        sys.exit(1)
