"""Keeps the C allocator from holding far more memory than the kit uses."""

import ctypes
from contextlib import suppress

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each then keeps the room of the largest picture that it met."""
    with suppress(OSError, AttributeError, TypeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
