#!/usr/bin/env python3
"""The `relatum` command, for use from a checkout."""

from relatum_site.cli import main

if __name__ == "__main__":
    main()
