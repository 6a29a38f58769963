"""What players see, hear and press, as plain values."""
