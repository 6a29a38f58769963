"""Bought decks: learning them at the kiosk, and having the chosen one ready for the camera."""
