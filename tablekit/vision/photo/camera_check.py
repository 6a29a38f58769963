"""Judges the camera's set-up from the cards spread under it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import code_modules
from tablekit.table.frame import FEWEST_PX_PER_MM, MOST_BLUR_MM, Array, CameraFindings, Frame
from tablekit.table.table import Cause
from tablekit.vision.codes.codebook import MODULE_CENTRES, SIDE, spread
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.codes.unread_cause import cause_of
from tablekit.vision.learned import quality
from tablekit.vision.learned.finder import BY_EDGES, Finder, at_every_size
from tablekit.vision.learned.learn import card_picture
from tablekit.vision.learned.patch import Picture
from tablekit.vision.learned.search import Search
from tablekit.vision.photo.reading import read_main_codes
from tablekit.vision.plane import Plane
from tablekit.vision.quads import HALF, homographies, lifted, sample, sides_px
from tablekit.vision.sighting import Sighting

_SPREADS = np.arange(0.3, 1.3, 0.04)
_RING = np.array([Point(1, along).turned(turn) for turn in (0, 90, 180, 270) for along in (-0.6, -0.2, 0.2, 0.6)])
_FRAME_AND_QUIET_ZONE = lifted(np.stack([_RING * (HALF - 1), _RING * (HALF - 3)]))
_GREYER_INK = 0.3  # than the other cards', as a share of the paper
_EDGE_MM = 32


def findings_in(reader: CardReader, grey: Array, earlier: Array) -> CameraFindings:
    """`earlier` is the frame before, which shows any flicker."""
    reading = read_main_codes(reader, grey)
    size = np.array(grey.shape[::-1])
    causes = [(quad, cause_of(grey, quad)) for quad in reading.unread]
    if not reading.sightings:
        if any(cause is Cause.OUT_OF_FOCUS for _, cause in causes):
            return CameraFindings(
                cards=len(causes), px_per_mm=float(np.median(sides_px(np.array(reading.unread)))) / 36, blur_mm=2
            )
        return CameraFindings(paper=float(np.percentile(grey[::8, ::8], 99)))

    quads = np.array([seen.quad for seen in reading.sightings])
    ink, paper = np.median(
        sample(grey, homographies(quads), _FRAME_AND_QUIET_ZONE).reshape(len(quads), 2, -1), axis=2
    ).T
    greyness = ink / (paper + 1)
    veiled = [
        *quads[greyness > greyness.min() + _GREYER_INK],
        *(quad for quad, cause in causes if cause is Cause.GLARE),
    ]
    return replace(
        _by_scale(reading.sightings, grey, earlier),
        blur_mm=float(np.median([_blur_mm(grey, seen) for seen in reading.sightings[:12]])),
        paper=float(np.median(paper)),
        glare=tuple(Point(*(quad.mean(0) / size).tolist()) for quad in veiled),
    )


def bought_findings_in(finder: Finder, frame: Frame, earlier: Array) -> CameraFindings | None:
    """None if no card of that deck is in view."""
    search = Search(finder, picture := Picture(frame.grey, frame.colour))
    at_every_size(search, picture, BY_EDGES)
    if not search.matches:
        return None
    cards = [card_picture(picture, match.corners) for match in search.matches[:12]]
    return replace(
        _by_scale([Sighting.by_look(match.spec, match.corners) for match in search.matches], frame.grey, earlier),
        blur_mm=2 * MOST_BLUR_MM * quality.is_blurred(cards),
        paper=float(np.percentile(cards, 99)),
    )


def _by_scale(sightings: Sequence[Sighting], grey: Array, earlier: Array) -> CameraFindings:
    plane, size = Plane(sightings, (grey.shape[1], grey.shape[0])), np.array(grey.shape[::-1])
    usable = _usable(plane, size)
    sides_mm = cv2.minAreaRect(np.array(plane.places(usable), np.float32))[1] if len(usable) else (0, 0)
    return CameraFindings(
        cards=len(sightings),
        px_per_mm=plane.px_per_mm,
        flicker=flicker_between(grey, earlier),
        usable=tuple(Point(*corner) for corner in (usable / size).tolist()),
        usable_mm=Point(max(sides_mm), min(sides_mm)),
    )


def flicker_between(first: Array, second: Array) -> float:
    """Flicker changes whole rows of pixels, so each row's median ignores a moving arm."""
    ratios = (first[::8, ::8] + np.float32(8)) / (second[::8, ::8] + np.float32(8))
    return float(np.percentile(np.abs(np.median(ratios, axis=1) - 1), 80))


def _blur_mm(grey: Array, seen: Sighting) -> float:
    modules = sample(grey, seen.matrix, MODULE_CENTRES)[0]
    ink = np.array(code_modules(seen.spec.code_text), np.float32)
    smoothers = (spread(sigma, SIDE + 8)[4:-4, 4:-4] for sigma in _SPREADS)
    fits = [np.corrcoef(modules, -(wide @ ink @ wide.T).ravel())[0, 1] for wide in smoothers]
    # A module's own width, and a pixel's, are no part of the lens's blur.
    own = 1 / 12 + 0.25 / (seen.px_per_mm * seen.spec.module_mm) ** 2
    return float(np.sqrt(max(0, _SPREADS[np.argmax(fits)] ** 2 - own)) * seen.spec.module_mm)


def _usable(plane: Plane, size: Array) -> Array:
    """The outline, in pixels, of where a whole card is in view and large enough."""
    inset = np.minimum(_EDGE_MM * plane.px_per_mm, size / 3)
    grid = np.dstack(np.meshgrid(*np.linspace(inset, size - inset, 24).T)).reshape(-1, 2)
    here, right, below = (np.array(plane.places(grid + step)) for step in ((0, 0), (4, 0), (0, 4)))
    px_per_mm = 4 / np.sqrt(np.linalg.norm(right - here, axis=1) * np.linalg.norm(below - here, axis=1))
    good = grid[px_per_mm >= 0.9 * FEWEST_PX_PER_MM].astype(np.float32)
    return np.asarray(cv2.convexHull(good)[:, 0]) if len(good) >= 4 else np.zeros((0, 2))
