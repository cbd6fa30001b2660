from argparse import ArgumentParser, Namespace

from relatum.errors import RelatumError, quoted
from relatum_site.startup import prepare_site, site_url


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("email", help="the account's address")


def run(args: Namespace) -> None:
    prepare_site()
    from projects.actions.passwords import find_account, reset_path

    if (user := find_account(args.email)) is None:
        raise RelatumError(
            f"No active account has the address {quoted(args.email)}.", code="unknown_account"
        )
    print(f"Give this link to {user.email}. It works once, for a day:")
    print(f"  {site_url()}{reset_path(user)}")
