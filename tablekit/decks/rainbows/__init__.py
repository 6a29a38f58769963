"""The printed cards: their codes, their art and their captions."""
