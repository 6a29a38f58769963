"""Drawings onto the screen, and keys and touches back from it."""
