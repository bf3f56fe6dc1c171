#!/usr/bin/env python
"""The `kwtweet` command, run from a checkout."""

from kwtweet.cli import main

if __name__ == "__main__":
    main()
