"""Measurements that are too slow, or too dependent on the machine, to be tests. Each runs on one core."""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
