"""The data folder: settings, the history, learned decks, the PIN and presses."""
