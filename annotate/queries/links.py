"""The addresses that a researcher hands out."""

from annotate.models import Campaign, Invitee
from relatum.files.write import write_table


def entry_url(campaign: Campaign, link: str) -> str:
    """What to paste into the recruiter's site, with its placeholders for ids."""
    recruiter = campaign.recruiting
    return link + recruiter.entry.replace(f"?{recruiter.parameter}=", f"?{campaign.parameter}=")


def personal_links(campaign: Campaign, link: str) -> list[tuple[Invitee, str]]:
    return [(one, f"{link}?{campaign.parameter}={one.token}") for one in campaign.invitees.all()]


def personal_links_file(campaign: Campaign, link: str, file_format: str) -> bytes:
    rows = [(invitee.name, url) for invitee, url in personal_links(campaign, link)]
    return write_table(("name", "url"), rows, file_format=file_format, free_text=True)
