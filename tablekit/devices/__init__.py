"""Cameras, buttons and sound. A device that fails says so; none is ever swapped for a mock."""
