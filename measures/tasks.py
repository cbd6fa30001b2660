from measures.actions import folksonomies, models, sources, wordnet
from projects.jobs import job_handler

job_handler(folksonomies.IMPORT_FOLKSONOMY)(folksonomies.import_folksonomy)
job_handler(sources.IMPORT_SOURCE)(sources.import_source)
job_handler(models.DOWNLOAD_MODEL)(models.download_model)
job_handler(wordnet.PREPARE_WORDNET)(wordnet.prepare_wordnet)
