"""Cards and their art, which any game may use."""
