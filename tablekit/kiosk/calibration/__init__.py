"""Judging the camera's view, and setting its focus, exposure and flicker."""
