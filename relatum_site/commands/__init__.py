"""One module for each subcommand of `relatum`, and what they share."""
