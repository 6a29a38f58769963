"""A standard QR decoder, which knows nothing of the deck, on one straightened code."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from tablekit.errors import KitError
from tablekit.table.frame import Array
from tablekit.vision.quads import homographies

_PX_PER_MODULE = 4
_CROP_MODULES = 24  # the code, and enough of the quiet zone to keep the frame out


@cache
def decoder() -> Callable[[Array], list[bytes]]:
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError) as error:
        raise KitError("The zbar library is missing. Install it with: sudo apt install libzbar0") from error
    return lambda grey: [found.data for found in pyzbar.decode(grey, symbols=[pyzbar.ZBarSymbol.QRCODE])]


def straightened(grey: Array, quad: Array) -> Array:
    size = _CROP_MODULES * _PX_PER_MODULE
    corner = 0.5 / _PX_PER_MODULE - _CROP_MODULES / 2
    to_modules = np.array([[1 / _PX_PER_MODULE, 0, corner], [0, 1 / _PX_PER_MODULE, corner], [0, 0, 1]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(grey, homographies(quad[None])[0] @ to_modules, (size, size), flags=flags)


def decoded(grey: Array, quad: Array) -> str | None:
    """What the code says, or None if it is too poor for this decoder."""
    crop = straightened(grey, quad)
    sharp = cv2.addWeighted(crop, 2.5, cv2.GaussianBlur(crop, (0, 0), 0.8 * _PX_PER_MODULE), -1.5, 0)
    paper = (int(sharp[:2].mean()),)
    found = decoder()(cv2.copyMakeBorder(sharp, 8, 8, 8, 8, cv2.BORDER_CONSTANT, value=paper))
    return found[0].decode("latin-1") if found else None
