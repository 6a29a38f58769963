"""Messages into words, and words into lines: what the screen, the printer and the speaker share."""
