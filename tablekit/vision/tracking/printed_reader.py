"""Reads printed cards in steady frames."""

from collections.abc import Sequence

import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes import zbar_check
from tablekit.vision.codes.crystal import crystal_on
from tablekit.vision.codes.quick_check import QuickCheck
from tablekit.vision.codes.reader import Box, CardReader, Reading
from tablekit.vision.quads import mapped
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.tracker import Track


class PrintedReader:
    """Takes and gives steady pixels. A card that looks just as it did when it was read is not read again."""

    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._quick_checks: dict[Sighting, QuickCheck] = {}  # by where each card is believed to lie

    def search(self, steady: SteadyFrame, box: Box, shrink: int, known: Sequence[Sighting]) -> Reading:
        frame, known = steady.frame, [steady.in_picture(seen) for seen in known]
        reading = self._reader.read(frame.luma, steady.box(box), shrink, known, frame.black)
        unread = [mapped(quad, steady.to_steady) for quad in reading.unread]
        return Reading([steady.steadied(seen) for seen in reading.sightings], unread)

    def read_at(self, steady: SteadyFrame, quads: Array, closely: bool) -> list[Sighting]:
        reading = self._reader.read_at(steady.frame.luma, steady.pixels(np.asarray(quads)), closely)
        return [steady.steadied(seen) for seen in reading.sightings]

    def check_quickly(self, steady: SteadyFrame, expected: Sighting) -> Sighting | None:
        glance = self._quick_checks.get(expected)
        return glance.sighting if glance and glance.is_unchanged(steady.frame.luma, steady.to_picture) else None

    def keep_glance(self, steady: SteadyFrame, track: Track, tracks: Sequence[Track]) -> None:
        glance = self._quick_checks.get(track.sighting)
        if not glance or glance.sighting is not track.latest:
            lying = {each.sighting for each in tracks}
            self._quick_checks = {seen: each for seen, each in self._quick_checks.items() if seen in lying}
            self._quick_checks[track.sighting] = QuickCheck(steady.frame.luma, track.latest, steady.to_picture)

    def trust(self, steady: SteadyFrame, seen: Sighting) -> None:
        """Has a card that was found in another way read again for as long as it looks the same."""
        self._quick_checks[seen] = QuickCheck(steady.frame.luma, seen, steady.to_picture)

    def is_undisputed(self, steady: SteadyFrame, seen: Sighting) -> bool:
        return zbar_check.decoded(steady.frame.luma, steady.pixels(seen.quad)) in (None, seen.spec.code_text)

    def crystal_on(self, steady: SteadyFrame, back: Sighting) -> str | None:
        return crystal_on(steady.frame, steady.in_picture(back))
