"""Speed, memory and quality beside peers, in one run. See docs/figures.md."""
