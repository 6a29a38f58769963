"""Reads single photos, with nothing known beforehand."""
