from django.urls import path

from annotate.views import (
    campaigns,
    dashboard,
    pair_sets,
    people,
    planner,
    prolific,
    rating,
    settings,
    simulation,
    vocabularies,
)

urlpatterns = [
    path(
        "folksonomies/<id:id>/vocabularies/", vocabularies.create_vocabulary, name="new-vocabulary"
    ),
    path("projects/<id:id>/vocabularies/", vocabularies.choose_source, name="vocabulary-from"),
    path("vocabularies/<id:id>/", vocabularies.picker, name="vocabulary"),
    path("vocabularies/<id:id>/edit/", vocabularies.edit_vocabulary, name="edit-vocabulary"),
    path("vocabularies/<id:id>/generate/", pair_sets.generate_pairs, name="generate-pairs"),
    path("projects/<id:id>/pair-sets/new/", pair_sets.upload_pairs, name="upload-pairs"),
    path("vocabularies/<id:id>/upload/", vocabularies.upload_words, name="upload-words"),
    path("pair-sets/<id:id>/upload/", pair_sets.upload_more_pairs, name="upload-more-pairs"),
    path(
        "campaigns/<id:id>/upload/", campaigns.upload_campaign_pairs, name="upload-campaign-pairs"
    ),
    path("pair-sets/<id:id>/", pair_sets.pair_set, name="pair-set"),
    path("pair-sets/<id:id>/edit/", pair_sets.edit_pair_set, name="edit-pair-set"),
    path(
        "pair-sets/<id:id>/pairs.<slug:file_format>",
        pair_sets.download_pairs,
        name="download-pairs",
    ),
    path("pair-sets/<id:id>/campaigns/new/", settings.create_campaign, name="new-campaign"),
    path("projects/<id:id>/campaigns/import/", settings.import_ratings, name="import-ratings"),
    path("campaigns/", campaigns.all_campaigns, name="all-campaigns"),
    path("campaigns/<id:id>/", campaigns.campaign_page, name="campaign"),
    path("campaigns/<id:id>/edit/<slug:section>/", settings.edit_campaign, name="edit-campaign"),
    path("campaigns/<id:id>/state/", campaigns.change_campaign, name="change-campaign"),
    path("campaigns/<id:id>/simulate/", simulation.simulate, name="simulate"),
    path("projects/<id:id>/prolific/", prolific.connection, name="prolific-connection"),
    path("campaigns/<id:id>/prolific/", prolific.study_page, name="prolific"),
    path("orders/<id:id>/", prolific.change_order, name="order"),
    path("campaigns/<id:id>/preview/", rating.preview, name="preview"),
    path("campaigns/<id:id>/agreement/", dashboard.dashboard, name="dashboard"),
    path("campaigns/<id:id>/raters/", people.raters, name="raters"),
    path(
        "campaigns/<id:id>/raters.<slug:file_format>",
        people.download_raters,
        name="download-raters",
    ),
    path("imports/<id:id>/", settings.import_progress, name="ratings-import"),
    path("raters/<id:id>/", people.rater_page, name="rater"),
    path("campaigns/<id:id>/pay/", people.pay_page, name="pay"),
    path("campaigns/<id:id>/pay/<slug:list>/", people.download_pay, name="download-pay"),
    path(
        "campaigns/<id:id>/invitations.<slug:file_format>",
        campaigns.download_invitations,
        name="download-invitations",
    ),
    path(
        "campaigns/<id:id>/deviation.<slug:file_format>",
        dashboard.deviation_chart,
        name="deviation",
    ),
    path(
        "campaigns/<id:id>/reliability.<slug:file_format>",
        dashboard.reliability_chart,
        name="reliability",
    ),
    path("projects/<id:id>/planner/", planner.planner, name="planner"),
    path("projects/<id:id>/plan.<slug:file_format>", planner.plan_chart, name="plan-chart"),
    path(
        "campaigns/<id:id>/<slug:what>.<slug:file_format>",
        campaigns.download_ratings,
        name="download-ratings",
    ),
    path("rate/<id:code>/", rating.rate, name="rate"),
]
