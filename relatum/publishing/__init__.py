"""What a study hands on: bundles, charts and the files of a paper."""
