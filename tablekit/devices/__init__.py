"""Cameras, buttons and sound. A device that fails says so; none is ever swapped for a mock."""

import os

# These libraries otherwise chatter on the streams that belong to results and to the kit's own errors.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
