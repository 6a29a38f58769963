"""Drawings onto the screen, and keys and touches back from it."""

import os

# pygame otherwise greets standard output, which belongs to `--json`.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
