from annotate.actions import large_imports, pair_sets, stopping
from annotate.actions.prolific import schedule, syncing
from projects.jobs import job_handler

job_handler(pair_sets.GENERATE_PAIRS)(pair_sets.generate)
job_handler(schedule.SYNC_STUDY)(syncing.sync_study)
job_handler(large_imports.IMPORT_RATINGS)(large_imports.run_import)
job_handler(stopping.JUDGE_RULE)(stopping.judge_rule)
