import io
import logging
import queue
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageOps

from tablekit.engine.game import specs_of
from tablekit.errors import BadInputError, KitError
from tablekit.kiosk.activities.activity import ActivityOwner
from tablekit.kiosk.learning.screen import Learning, Step
from tablekit.storage.decks import add_pictures, load_or_start
from tablekit.storage.files import Home
from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array, Frame
from tablekit.ui.drawing import Rect
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import PANEL
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.learned.learn import RenumberingError, batch_in, check_numbering, pictures_of
from tablekit.vision.learned.patch import Picture
from tablekit.vision.photo.reading import read_photo

_PX_PER_UNIT = 2
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BatchLearned:
    """How the learning of one batch came out."""

    screen: Learning
    due: Sequence[CardSpec]
    fault: Words | None
    is_renumbering: bool


class LearningLink:
    """Joins the guided walk, on the loop's thread, to the camera's frames and the deck's file."""

    def __init__(self, kiosk: ActivityOwner, home: Home, post: Callable[[BatchLearned], None]) -> None:
        self.picture: Array | None = None  # of the cards that are being looked over
        self._kiosk, self._home, self._post = kiosk, home, post
        self._requests: queue.SimpleQueue[Callable[[Frame], None]] = queue.SimpleQueue()
        self._pictured: object = None

    def step(self) -> None:
        screen = self._kiosk.activity if isinstance(self._kiosk.activity, Learning) else None
        if screen and screen.step is Step.ASKED:
            if trouble := self._kiosk.troubles.get("camera"):
                screen.finish(trouble)
            elif not any(arm.entry for arm in screen.table.arms):
                screen.step, due, specs = Step.LEARNING, screen.due, specs_of(self._kiosk.games)
                self._requests.put(lambda frame: self._learn(screen, due, frame, specs))
        shown = (screen, screen.frames) if screen and screen.viewport else None
        if shown != self._pictured:
            self._pictured = shown
            self.picture = self._pictures(screen, screen.viewport) if screen and screen.viewport else None

    def add_frame(self, frame: Frame) -> None:
        """On the camera's thread, which must not wait for the learning."""
        if not self._requests.empty():
            threading.Thread(target=self._requests.get(), args=(frame,), name="learning", daemon=True).start()

    def receive(self, news: BatchLearned) -> None:
        if news.screen.step is Step.LEARNING and news.screen.due is news.due:
            news.screen.finish(news.fault, news.is_renumbering)
        self._pictured = None

    def _learn(self, screen: Learning, due: Sequence[CardSpec], frame: Frame, specs: Sequence[CardSpec]) -> None:
        fault: Words | None = None
        is_renumbering = False
        try:
            printed = read_photo(CardReader(specs), frame.grey).sightings
            tiles = [seen for seen in printed if seen.spec.role is Role.TILE]
            if len(tiles) != 1:
                raise BadInputError(msg("Lay one zero tile beside the cards, and take any other away."))
            picture, deck = Picture(frame.grey, frame.colour), load_or_start(self._home, screen.name)
            quads = batch_in(picture, tiles[0])
            if not screen.may_renumber:
                check_numbering(picture, quads, due, deck, specs)
            add_pictures(self._home, deck.name, pictures_of(picture, quads, due, deck, specs))
        except RenumberingError as error:
            fault, is_renumbering = sentences(error.words, msg("If they are right now, press A again.")), True
        except KitError as error:
            fault = error.words
        except Exception:
            _log.exception("The kit failed while it was learning cards")
            fault = msg("The kit's software failed to learn these cards. The log has the cause.")
        self._post(BatchLearned(screen, due, fault, is_renumbering))

    def _pictures(self, screen: Learning, viewport: Rect) -> Array:
        try:
            return sheet_of(load_or_start(self._home, screen.name).pictures, screen.frames, viewport)
        except KitError as error:
            screen.finish(error.words)
            return sheet_of({}, {}, viewport)


def sheet_of(pictures: Mapping[str, bytes], frames: Mapping[str, Rect], viewport: Rect) -> Array:
    """Each picture as large as its frame allows."""
    sheet = Image.new("RGB", (round(viewport.width * _PX_PER_UNIT), round(viewport.height * _PX_PER_UNIT)), PANEL)
    for card_id in frames.keys() & pictures.keys():
        at = frames[card_id]
        left, top, wide, tall = (
            round(each * _PX_PER_UNIT) for each in (at.x - viewport.x, at.y - viewport.y, at.width, at.height)
        )
        picture = ImageOps.pad(Image.open(io.BytesIO(pictures[card_id])).convert("RGBA"), (wide, tall))
        sheet.paste(picture, (left, top), picture)
    return cv2.cvtColor(np.asarray(sheet), cv2.COLOR_RGB2BGR)
