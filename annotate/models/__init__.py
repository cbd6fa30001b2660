from annotate.models.campaigns import Campaign, CampaignPair
from annotate.models.raters import Batch, Item, Rater, RaterToken, Rating
from annotate.models.words import Pair, PairSet, Vocabulary, Word

__all__ = [
    "Batch",
    "Campaign",
    "CampaignPair",
    "Item",
    "Pair",
    "PairSet",
    "Rater",
    "RaterToken",
    "Rating",
    "Vocabulary",
    "Word",
]
