"""The flow from the title to a game and back, and every page on the way. No I/O and no clock."""
