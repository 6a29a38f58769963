"""Reads a bought card by its numeral, with two small networks. scripts/numerals trains them."""
