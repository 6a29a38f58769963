"""The wiring: the one loop, its rigs, and refereeing a recording by the same code."""
