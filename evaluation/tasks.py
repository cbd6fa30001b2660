from annotate.actions.states import SETTLE_CAMPAIGN
from evaluation.actions import (
    analyses,
    extending,
    freezing,
    predicting,
    retiring,
    scoring,
    word_lists,
)
from projects.jobs import job_handler

job_handler(scoring.SCORE_MEASURE)(scoring.score_measure)
job_handler(extending.EXTEND_CAMPAIGN)(extending.extend)
job_handler(analyses.RUN_ANALYSIS)(analyses.run_analysis)
job_handler(predicting.PREDICT_TAGS)(predicting.run_prediction)
job_handler(word_lists.LIST_WORDS)(word_lists.list_words)
job_handler(SETTLE_CAMPAIGN)(freezing.settle_campaign)
job_handler(retiring.REISSUE)(retiring.reissue)
