site_name: Relatum
strict: true
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  __pycache__/
validation:
  omitted_files: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false # It would come from another host.

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            separate_signature: true
            docstring_section_style: list

nav:
  - index.md
  - tutorial.md
  - glossary.md
  - Running a study: [study.md, verdict.md, using.md, comparing.md, campaigns.md, paid-crowds.md, prolific.md, automation.md, statistics.md]
  - Measures: [measures.md, own-measures.md, models.md, benchmarks.md, results.md]
  - Data: [folksonomies.md, terms.md, files.md, sharing.md, privacy.md]
  - Scripting: [interfaces.md, library.md]
  - Running a site: [deployment.md]
  - Developing: [architecture.md, development.md, figures.md]
