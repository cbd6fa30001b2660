from django.urls import path

from annotate.api import campaigns, rating, words

VIEWSETS = {
    "vocabularies": words.Vocabularies,
    "pair-sets": words.PairSets,
    "campaigns": campaigns.Campaigns,
}
RATER_ROUTES = [
    path("join/", rating.Join.as_view(), name="rater-join"),
    path("ratings/", rating.Ratings.as_view(), name="rater-ratings"),
    path("finish/", rating.Finish.as_view(), name="rater-finish"),
    path("batch/", rating.OwnBatch.as_view(), name="rater-batch"),
]
