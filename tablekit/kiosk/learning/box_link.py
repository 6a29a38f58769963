import logging
import math
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tablekit.errors import BadInputError, KitError
from tablekit.geometry import Point
from tablekit.kiosk.activities.activity import ActivityOwner
from tablekit.kiosk.learning.box_screen import BoxWalk, Seen
from tablekit.kiosk.learning.link import sheet_of
from tablekit.kiosk.learning.screen import Step
from tablekit.storage.decks import add_pictures
from tablekit.storage.files import Home
from tablekit.table.card import Role
from tablekit.table.frame import Array, CameraFindings, Frame
from tablekit.table.learned_deck import LearnedDeck
from tablekit.ui.message import Words, msg
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.learned import box
from tablekit.vision.learned.learn import pictures_of
from tablekit.vision.learned.patch import CARD_LONG_MM, Picture
from tablekit.vision.photo.reading import read_main_codes

_MOST_GUESSES = 3
_NO_CARD = msg("No card can be found. Lay it near the middle, on a plain table of another colour.")
_NO_TILE = msg("No zero tile can be found. Lay it beside the card, a finger apart.")


@dataclass(frozen=True)
class BoxSeen:
    """What one frame showed of a box."""

    screen: BoxWalk
    guesses: list[Seen]
    fault: Words | None


class BoxLink:
    """Joins that screen, on the loop's thread, to the camera's frames and the deck's file."""

    def __init__(self, kiosk: ActivityOwner, home: Home, post: Callable[[BoxSeen], None]) -> None:
        self.picture: Array | None = None  # of what is being looked over
        self._kiosk, self._home, self._post = kiosk, home, post
        self._requests: queue.SimpleQueue[BoxWalk] = queue.SimpleQueue()
        self._pictured: Seen | None = None

    def step(self) -> None:
        screen = self._kiosk.activity if isinstance(self._kiosk.activity, BoxWalk) else None
        if screen and screen.step is Step.ASKED and not any(arm.entry for arm in screen.table.arms):
            screen.step = Step.LEARNING
            self._requests.put(screen)
        if screen and screen.seen and screen.step is Step.DONE and screen.is_open:
            try:
                add_pictures(self._home, screen.name, dict(screen.seen.pictures))
                screen.is_open = False
                screen.use(True)
            except KitError as error:
                screen.finish((), error.words)
        if (seen := screen.seen if screen else None) is not self._pictured:
            self._pictured, self.picture = seen, None
            if screen and seen and screen.viewport:
                self.picture = sheet_of(seen.pictures, screen.frames, screen.viewport)

    def add_frame(self, frame: Frame) -> None:
        """On the camera's thread, which must not wait."""
        if not self._requests.empty():
            threading.Thread(target=self._look, args=(self._requests.get(), frame), name="box", daemon=True).start()

    def _look(self, screen: BoxWalk, frame: Frame) -> None:
        guesses, faults = [], []
        try:
            picture, printed = Picture(frame.grey, frame.colour), read_main_codes(CardReader(screen.specs), frame.grey)
            has_a_tile = any(seen.spec.role is Role.TILE for seen in printed.sightings)
            for shown in box.ways_to_see(picture, [seen.centre for seen in printed.sightings])[:_MOST_GUESSES]:
                try:
                    guesses.append(_seen(screen, picture, shown, has_a_tile))
                except BadInputError as error:
                    faults.append(error.words)
        except Exception:
            logging.getLogger(__name__).exception("The kit failed while it was learning a box")
            faults.append(msg("The kit's software failed to learn these cards. The log has the cause."))
        self._post(BoxSeen(screen, guesses, None if guesses else next(iter(faults), _NO_CARD)))


def _seen(screen: BoxWalk, picture: Picture, shown: box.Shown, has_a_printed_tile: bool) -> Seen:
    if not (shown.tiles or has_a_printed_tile):
        raise BadInputError(_NO_TILE)
    pictures = pictures_of(picture, shown.back[None], [screen.back], LearnedDeck(""), screen.specs)
    pictures |= {
        spec.id: box.tile_picture(picture, each) for spec, each in zip(screen.tiles, shown.tiles, strict=False)
    }
    px_per_mm = math.dist(shown.back[0], shown.back[3]) / CARD_LONG_MM
    usable_mm = Point(*(side / px_per_mm for side in sorted(picture.grey.shape, reverse=True)))
    return Seen(
        pictures, CameraFindings(1, px_per_mm, paper=float(np.percentile(picture.halved(3), 99.5)), usable_mm=usable_mm)
    )
