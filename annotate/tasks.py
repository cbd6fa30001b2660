from annotate.actions import pair_sets
from projects.jobs import job_handler

job_handler(pair_sets.GENERATE_PAIRS)(pair_sets.generate)
