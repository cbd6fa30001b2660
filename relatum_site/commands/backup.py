from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import django

from relatum.errors import RelatumError
from relatum_site.commands import options
from relatum_site.commands.output import print_json, warn
from relatum_site.startup import database_errors

if TYPE_CHECKING:
    from relatum_site.backup.layout import Manifest


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a new zip file")
    options.add_json(parser)


def run(args: Namespace) -> None:
    django.setup()  # Without migrating: a backup may be the last step before an upgrade.
    from relatum_site.backup.saving import save_backup

    with database_errors():
        manifest = save_backup(args.file)
    report(manifest, f"Saved to {args.file}", as_json=args.json)
    if manifest.missing and not manifest.files:
        cause = "The backup has the database, but none of the site's files was found."
        raise RelatumError(
            f"{cause} Check RELATUM_DATA_DIR and RELATUM_STORAGE_URL.", code="files_missing"
        )


def report(manifest: "Manifest", done: str, *, as_json: bool) -> None:
    warn(f"The site had lost the file {key}, so the backup lacks it." for key in manifest.missing)
    counts = {
        "projects": manifest.rows["projects_project"],
        "ratings": manifest.rows["annotate_rating"],
        "files": len(manifest.files),
    }
    if as_json:
        print_json(counts | {"created_at": manifest.created_at, "missing": manifest.missing})
    else:
        listed = ", ".join(f"{n:,} {name[:-1] if n == 1 else name}" for name, n in counts.items())
        print(f"{done}: {listed}, as of {manifest.created_at}.")
