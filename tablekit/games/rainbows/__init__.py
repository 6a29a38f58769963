"""Chasing Rainbows and Rainbow Race."""
