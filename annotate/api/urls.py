from django.urls import path

from annotate.api import campaigns, planner, prolific, rating, words

VIEWSETS = {
    "vocabularies": words.Vocabularies,
    "pair-sets": words.PairSets,
    "campaigns": campaigns.Campaigns,
    "planner": planner.Planner,
    "orders": prolific.Orders,
}
ROUTES = [
    path("projects/<id:id>/plan/", planner.ProjectPlan.as_view(), name="plan-api"),
    path("projects/<id:id>/prolific/", prolific.Connection.as_view(), name="connection-api"),
    path("campaigns/<id:id>/prolific/", prolific.Study.as_view(), name="prolific-api"),
    path("campaigns/<id:id>/submissions/", prolific.Submissions.as_view(), name="submissions-api"),
]
RATER_ROUTES = [
    path("join/", rating.Join.as_view(), name="rater-join"),
    path("ratings/", rating.Ratings.as_view(), name="rater-ratings"),
    path("finish/", rating.Finish.as_view(), name="rater-finish"),
    path("decline/", rating.Decline.as_view(), name="rater-decline"),
    path("renew/", rating.Renew.as_view(), name="rater-renew"),
    path("replace-skips/", rating.Replace.as_view(), name="rater-replace-skips"),
    path("comprehension/", rating.Comprehension.as_view(), name="rater-comprehension"),
    path("withdraw/", rating.Withdraw.as_view(), name="rater-withdraw"),
    path("sign-out/", rating.SignOut.as_view(), name="rater-sign-out"),
    path("batch/", rating.OwnBatch.as_view(), name="rater-batch"),
]
