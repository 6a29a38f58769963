"""Cards on a table: what the camera sees, what happened to them, and the rows and piles that they make."""
