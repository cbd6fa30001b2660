from argparse import ArgumentParser, Namespace

from relatum.files.results import SIMULATED
from relatum.publishing.verifying.files import MAX_BYTES, MAX_FILES
from relatum.publishing.verifying.tables import MAX_ANSWERS, MAX_PAIRS
from relatum.publishing.verifying.verify import MAX_MEASURES, Verification, verify_bundle
from relatum.words import counted
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, print_verdict, warn


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        f"It takes up to {MAX_BYTES / 1e9:g} GB unpacked in {MAX_FILES:,} files, with "
        f"{MAX_PAIRS:,} pairs, {MAX_ANSWERS:,} answers and {MAX_MEASURES} measures. It runs "
        "nothing that is in the bundle, and writes nothing."
    )
    parser.add_argument("bundle", metavar="BUNDLE", help="its zip, or the unpacked folder")
    options.add_json(parser)


def run(args: Namespace) -> None:
    result = verify_bundle(args.bundle)
    if args.json:
        notes = [{"code": note.code, "message": str(note)} for note in result.notes]
        print_json(vars(result) | {"notes": notes})
    else:
        _print(result)
    warn(result.notes)


def _print(result: Verification) -> None:
    print(f"All {counted(result.files, 'file')} match their checksums.")
    if result.answers and result.pairs:
        answers, pairs = counted(result.answers, "answer"), counted(result.pairs, "pair")
        print(f"The scores of its {pairs} follow from its {answers}.")
        print(
            f"Their content hash is {result.content_hash}. Compare it with the one that is cited."
        )
    if result.simulated:
        print(SIMULATED)
    if not (result.verdict and result.leaderboard):
        return
    print("The verdict and the leaderboard, computed again from the baselines' scores:\n")
    print_verdict(result.verdict)
    if ranked := [row for row in result.leaderboard if row["spearman"] is not None]:
        shared = f"Spearman on the {counted(ranked[0]['pairs_shared'], 'shared pair')}"
        rows = (
            (r["measure"], r["spearman"], (r["spearman_low"], r["spearman_high"]), r["groups"])
            for r in sorted(ranked, key=lambda row: -row["spearman"])
        )
        print()
        print_table([("measure", shared, "95% interval", "groups"), *rows])
