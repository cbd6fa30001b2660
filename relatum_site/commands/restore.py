from argparse import ArgumentParser, Namespace
from pathlib import Path

import django
from django.conf import settings

from relatum_site.commands import options
from relatum_site.commands.backup import report
from relatum_site.commands.output import warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `relatum backup`")
    parser.add_argument("--replace", action="store_true", help="delete what the site holds now")
    options.add_json(parser)


def run(args: Namespace) -> None:
    django.setup()
    from relatum_site.backup.layout import fingerprint
    from relatum_site.backup.restoring import restore_backup

    manifest = restore_backup(args.file, replace=args.replace)
    if manifest.key_fingerprint != fingerprint(settings.SECRET_KEY):
        cause = "The backed-up site had another secret key. Its personal invitation links work"
        warn([f"{cause} only if you set RELATUM_SECRET_KEY to that key."])
    report(manifest, f"Restored {args.file}", as_json=args.json)
