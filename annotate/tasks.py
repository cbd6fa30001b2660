from annotate.actions import pair_sets
from annotate.actions.prolific import schedule, syncing
from projects.jobs import job_handler

job_handler(pair_sets.GENERATE_PAIRS)(pair_sets.generate)
job_handler(schedule.SYNC_STUDY)(syncing.sync_study)
