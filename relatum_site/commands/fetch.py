from argparse import ArgumentParser, Namespace

from relatum.sources.taxonomy.wordnet import fetch_wordnet, load_wordnet, wordnet_installed
from relatum_site.commands.output import say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=["wordnet"])


def run(args: Namespace) -> None:
    if not wordnet_installed():
        say("Downloading WordNet and its corpus counts ...")
        say(f"Saved under {fetch_wordnet()}.")
    print(f"WordNet is ready, with {len(load_wordnet()):,} noun concepts.")
