"""The simulated table: printed art, hands and a lens, ending in plain pixels."""
