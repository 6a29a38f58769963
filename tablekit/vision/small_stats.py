"""numpy's own versions of these take many times as long over a few values, and its median loads a large module."""

import numpy as np

from tablekit.table.frame import Array


def median(values: Array) -> Array:
    """Along the first axis."""
    ranked = np.sort(values, axis=0)
    return np.asarray((ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2)


def clipped(values: Array, least: float, most: float) -> Array:
    return np.asarray(np.minimum(np.maximum(values, least), most))


def lengths_of(vectors: Array) -> Array:
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))
