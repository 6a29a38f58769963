"""Reads the codes of printed cards in one picture."""
