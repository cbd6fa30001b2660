from evaluation.actions import analyses, extending, scoring
from projects.jobs import job_handler

job_handler(scoring.SCORE_MEASURE)(scoring.score_measure)
job_handler(extending.EXTEND_CAMPAIGN)(extending.extend)
job_handler(analyses.RUN_ANALYSIS)(analyses.run_analysis)
