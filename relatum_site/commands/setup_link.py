from argparse import ArgumentParser, Namespace

from relatum.errors import RelatumError
from relatum_site.startup import first_admin_notice, prepare_site, site_url


def configure(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> None:
    prepare_site()
    if not (notice := first_admin_notice(site_url())):
        raise RelatumError(
            "The site has an admin. If they cannot sign in, use reset-password.", code="has_admin"
        )
    print(notice)
