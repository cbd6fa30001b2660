from annotate.models.campaigns import Campaign, CampaignPair, Consent
from annotate.models.designs import Design
from annotate.models.prolific import Order, ProlificAccount, ProlificStudy, Submission
from annotate.models.raters import Batch, Item, Rater, RaterToken, Rating
from annotate.models.records import Event, Invitee, RatingsImport
from annotate.models.units import Unit, UnitPair
from annotate.models.words import Pair, PairSet, Vocabulary, Word

__all__ = [
    "Batch",
    "Campaign",
    "CampaignPair",
    "Consent",
    "Design",
    "Event",
    "Invitee",
    "Item",
    "Order",
    "Pair",
    "PairSet",
    "ProlificAccount",
    "ProlificStudy",
    "Rater",
    "RaterToken",
    "Rating",
    "RatingsImport",
    "Submission",
    "Unit",
    "UnitPair",
    "Vocabulary",
    "Word",
]
