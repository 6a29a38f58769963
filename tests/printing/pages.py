"""Looks at a PDF as a person with a ruler would: only at its pixels, and never at how it was laid out."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import cv2
import numpy as np
import pypdfium2
import zxingcpp

from tablekit.geometry import Point
from tablekit.installed import DECKS
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.photo.reading import read_main_codes

TOLERANCE_MM = 0.2
PRINTS = {print_id: item for deck in DECKS for print_id, item in deck.prints.items()}
SPECS = {spec.id: spec for deck in DECKS for spec in deck.specs}
_PX_PER_POINT = 1.5
FOOTER_MM = 15.5


@cache
def _reader():
    return CardReader(list(SPECS.values()))


@lru_cache(maxsize=2)
def _sightings(pixels, shape):
    """Every other page is the same sheet of backs, to the pixel."""
    return read_main_codes(_reader(), np.frombuffer(pixels, np.uint8).reshape(shape)).sightings


@dataclass(frozen=True)
class Card:
    """Where a card must lie, going by its code."""

    id: str
    centre: Point
    up: Point
    size: tuple[float, float]  # across and down the page
    scale: float


class Page:
    def __init__(self, page):
        self.size_mm = tuple(side * 25.4 / 72 for side in page.get_size())
        self.grey = page.render(scale=_PX_PER_POINT, grayscale=True).to_numpy().squeeze().copy()
        # The renderer stretches the page to a whole number of pixels.
        self.px_per_mm = np.array(self.grey.shape[::-1]) / self.size_mm
        self._body = self.grey[: round((self.size_mm[1] - FOOTER_MM) * self.px_per_mm[1])]
        self.text = " ".join(page.get_textpage().get_text_range().split())

    def _mm(self, pixels):
        return (np.asarray(pixels) + 0.5) / self.px_per_mm

    @cached_property
    def cards(self):
        found = []
        for seen in _sightings(self._body.tobytes(), self._body.shape):
            corners = self._mm(seen.corners)
            up = Point(*(corners[0] - corners[3]))
            up = Point(*(round(part / up.distance(Point(0, 0))) for part in up))
            # Measured from the code's middle, since the slightest error in its size grows towards the card's corners.
            scale = round(seen.px_per_mm / self.px_per_mm[0], 1)
            x, y = seen.spec.code_at.times(scale)
            centre = Point(*self._mm(seen.code_centre)).minus(Point(-up.y, up.x).times(x)).plus(up.times(y))
            found.append(Card(seen.spec.id, centre, up, tuple(np.ptp(corners, axis=0)), scale))
        return found

    @cached_property
    def codes(self):
        """By a reader that knows nothing of the kit."""
        once_only = {"try_rotate": False, "try_downscale": False, "try_invert": False}
        codes = zxingcpp.read_barcodes(self.grey, formats=zxingcpp.BarcodeFormat.QRCode, **once_only)
        return sorted(code.text for code in codes)

    @cached_property
    def marks(self):
        """The xs of the upright crop marks, and the ys of the level ones."""
        body = self._body
        _, _, boxes, _ = cv2.connectedComponentsWithStats((body < 250).astype(np.uint8))
        marks = ([], [])
        for left, top, width, height, _ in boxes[1:]:
            thick_mm, long_mm = sorted((width, height) / self.px_per_mm)
            if thick_mm < 0.8 and 1.6 < long_mm < 2.5:
                axis = int(width > height)
                ink = (255.0 - body[top : top + height, left : left + width]).sum(axis)
                middle = (left, top)[axis] + np.average(np.arange(len(ink)), weights=ink)
                marks[axis].append((middle + 0.5) / self.px_per_mm[axis])
        return tuple(np.array(along) for along in marks)

    def cut_out(self, centre, size):
        """The centre and size of the piece between the crop marks that lie nearest to these edges."""
        edges = np.array(
            [
                [marks[np.abs(marks - (middle + end * side / 2)).argmin()] for end in (-1, 1)]
                for marks, middle, side in zip(self.marks, centre, size, strict=True)
            ]
        )
        return Point(*edges.mean(1)), tuple(edges[:, 1] - edges[:, 0])

    def patch(self, centre, size):
        (left, top), (right, bottom) = (
            np.rint((np.array(centre) + end * np.array(size) / 2) * self.px_per_mm).astype(int) for end in (-1, 1)
        )
        return self.grey[top:bottom, left:right]

    def ink_box(self, top_mm=0, bottom_mm=None):
        """Left, top, right and bottom of all that is printed between two heights."""
        first, last = (round(mm * self.px_per_mm[1]) for mm in (top_mm, bottom_mm or self.size_mm[1]))
        x, y, width, height = cv2.boundingRect((self.grey[first:last] < 245).astype(np.uint8))
        return (np.array([(x, first + y), (x + width, first + y + height)]) / self.px_per_mm).ravel()

    @property
    def ruler_mm(self):
        """From its first tick to its last."""
        ticks = 255.0 - self.grey[round((self.size_mm[1] - 7.6) * self.px_per_mm[1]), : round(112 * self.px_per_mm[0])]
        inked = np.flatnonzero(ticks > 5)
        first, last = (np.arange(end - 2, end + 3) for end in (inked[0], inked[-1]))
        return (np.average(last, weights=ticks[last]) - np.average(first, weights=ticks[first])) / self.px_per_mm[0]


def pages_of(source):
    pdf = pypdfium2.PdfDocument(source)
    try:
        return [Page(page) for page in pdf]
    finally:
        pdf.close()
