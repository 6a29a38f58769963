"""Where a corner code may be: a small dark square on paper."""

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.ink import noise_level
from tablekit.vision.quads import NO_QUADS, is_mirrored, mirrored

# Each halving of a photo is searched, so a code of any size is seen in two of them.
SIDES_PX = (11, 50)
_AROUND = np.ones((21, 21), np.uint8)
# Between the darkest and the lightest nearby. Blur needs the first to keep a thin border whole, and a shadow that
# touches the code needs the last.
_INK_LEVELS = (0.68, 0.5, 0.32)
_LEAST_CONTRAST, _LEAST_CONTRAST_SHARE = 12, 0.2
_NOISE_SIGMAS = 12


def dark_squares(grey: Array) -> Array:
    """Rough quads, clockwise."""
    if min(grey.shape) < SIDES_PX[0]:
        return NO_QUADS
    # Grain would be traced as thousands of outlines.
    grey = cv2.GaussianBlur(grey, (3, 3), 0.7)
    least = _LEAST_CONTRAST + _NOISE_SIGMAS * noise_level(grey)
    lightest, darkest = cv2.dilate(grey, _AROUND), cv2.erode(grey, _AROUND)
    contrast = cv2.subtract(lightest, darkest)
    is_flat = contrast < cv2.convertScaleAbs(lightest, alpha=_LEAST_CONTRAST_SHARE, beta=least)
    lightness = cv2.divide(cv2.subtract(grey, darkest), contrast, scale=255)
    lightness[is_flat] = 255
    quads = []
    for level in _INK_LEVELS:
        contours, _ = cv2.findContours((lightness < 255 * level).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        squares = (_square_of(contour) for contour in contours if len(contour) >= 3 * SIDES_PX[0])
        quads += [quad for quad in squares if quad is not None]
    if not quads:
        return NO_QUADS
    found = np.array(quads, np.float32)
    return np.where(is_mirrored(found)[:, None, None], mirrored(found), found)


def _square_of(contour: Array) -> Array | None:
    _, _, wide, tall = cv2.boundingRect(contour)
    # A hole's area has the other sign.
    if min(wide, tall) < SIDES_PX[0] or max(wide, tall) > 1.4 * SIDES_PX[1] or cv2.contourArea(contour, True) > 0:
        return None
    hull = cv2.convexHull(contour)
    box = cv2.minAreaRect(hull)
    (width, height), area = box[1], cv2.contourArea(hull)
    if min(width, height) < 0.5 * max(width, height) or area < 0.68 * width * height:
        return None
    # Seen at a slant it is no rectangle, and its own four corners fit better.
    corners = cv2.approxPolyDP(hull, 0.07 * (width + height), closed=True)
    is_slanted = area < 0.9 * width * height and len(corners) == 4 and cv2.contourArea(corners) > 0.85 * area
    quad = corners[:, 0].astype(np.float32) if is_slanted else cv2.boxPoints(box)
    middle = quad.mean(0)
    return np.asarray(middle + (quad - middle) * (1 + 1 / max(width, height)))
