"""Screens that are not games: the deck check, lessons, the recap and the companion's code."""
