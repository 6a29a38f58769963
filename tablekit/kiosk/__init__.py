"""The flow from the title to a game and back, every page on the way, and calibration and learning."""
