"""Makes the wiring diagram and the tables in hardware/. `scripts/hardware` runs it."""
