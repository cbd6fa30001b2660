from evaluation.actions import extending, scoring, studies
from projects.jobs import job_handler

job_handler(scoring.SCORE_MEASURE)(scoring.score_measure)
job_handler(extending.EXTEND_CAMPAIGN)(extending.extend)
job_handler(studies.RUN_STUDY)(studies.run_study)
