import io
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from tablekit.engine.game import Game, decks_of, specs_of
from tablekit.errors import BadInputError, RefusedError
from tablekit.geometry import Point
from tablekit.table.card import TARGET_MODULES, Role
from tablekit.table.frame import Array
from tablekit.table.hand import Flaw, Hand
from tablekit.ui.catalogues import language, languages
from tablekit.ui.message import msg
from tablekit.vision.codes.reader import CardReader, Reading
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.patch import Picture
from tablekit.vision.photo.back_finder import ART_PX_PER_MM, BackFinder
from tablekit.vision.photo.flaw import flaw_of
from tablekit.vision.photo.hand_layout import AS_NEAR, HandLayout, layout_of, nearness, shows_its_face
from tablekit.vision.photo.reading import open_colour_photo, open_photo, read_main_codes, read_photo
from tablekit.vision.quads import sides_px
from tablekit.vision.sighting import Sighting
from tablekit.web.limits import PHOTO_MEGAPIXELS

# A phone at arm's length gives four pixels a millimetre even at this size, and two would do.
_ENOUGH_PX, _ENOUGH_FOR_NUMERALS_PX = 3_100_000, 800_000
_AMPLE_PX_PER_MM, _SECOND_TRY_PX_PER_MM = 2.8, 3.8
_MOST_CARDS = 60
_PLAINLY_BEHIND = 0.78  # of the size of a frame that was not read
_OFF_CENTRE, _FAR_OFF_CENTRE = 0.9, 2.2  # card heights
_LIKE_PRINT = 0.55  # contrast


class HandPhotoReader:
    """Reads a photo of a player's hand. It has its own reader, so the referee never sees those cards."""

    def __init__(self, games: Sequence[Game]) -> None:
        self._games = games
        self._is_prepared = False

    @cached_property
    def _reader(self) -> CardReader:
        return CardReader(specs_of(self._games))

    @cached_property
    def _back_finder(self) -> BackFinder:
        """It knows the playing cards' backs that have no code, in every way that they can be printed."""
        from tablekit.printing.booklets import Style
        from tablekit.printing.raster import MM_PER_INCH, picture_of

        faces = {spec.id for spec in specs_of(self._games) if spec.role is Role.FACE}
        coded = {spec.id for spec in specs_of(self._games)}
        backs = {
            deck.prints[item.back_id]
            for deck in decks_of(self._games)
            for item in deck.prints.values()
            if item.id in faces and item.back_id and item.back_id not in coded
        }
        pictures = []
        for back, saves_ink, code in product(backs, (False, True), languages()):
            with suppress(BadInputError):  # that language's font is not installed
                item = Style(saves_ink=saves_ink).styled(back)
                picture = picture_of(item, ART_PX_PER_MM * MM_PER_INCH, language(code), finest_dpi=150)
                pictures.append(np.asarray(picture.convert("L")))
        return BackFinder(pictures)

    def prepare(self) -> None:
        """Builds the readers on a thread of their own, so that the first photo does not wait for them."""
        if not self._is_prepared:
            self._is_prepared = True
            threading.Thread(target=lambda: (self._reader.corners, self._back_finder), name="hand reader").start()

    def read(self, photo: bytes, finder: Finder | None = None) -> Hand:
        """`finder` is that of the bought deck in use."""
        try:
            grey = _reduced(open_photo(io.BytesIO(photo), "photo", PHOTO_MEGAPIXELS))
            grey, reading = self._read_at_the_least_size(grey)
            if (is_bought := not reading.sightings) and finder:
                grey, reading = _read_bought(photo, finder)
        except BadInputError:
            words = msg(
                "That file cannot be read. Send a whole JPEG or PNG photo of up to {most} megapixels.",
                most=PHOTO_MEGAPIXELS,
            )
            raise RefusedError(words, 400) from None
        layout = _layout_of(reading, grey)
        if layout.cards and not layout.is_fan and not is_bought and (nearer := self._nearer_than(layout, grey)):
            reading, layout = nearer, _layout_of(nearer, grey)
        near = max(map(nearness, layout.cards), default=0)
        # The search is slow, and a fan whose front card shows its face has no whole back to find.
        shows_front = layout.is_fan and shows_its_face(layout.cards[0], reading)
        back_near = 0 if shows_front else self._back_finder.nearness(grey)
        if near < AS_NEAR * back_near:
            return Hand(flaw=Flaw.BACKS)
        if layout.cards and _is_aimed_elsewhere(layout, grey):
            return Hand(flaw=Flaw.OFF_CENTRE)
        reading.unread = _unread_in_hand(reading, layout)
        shows_a_back = back_near > AS_NEAR * near or any(card.spec.role is Role.BACK for card in layout.cards)
        rows = (tuple(card.spec for card in row if card.spec.role is not Role.BACK) for row in layout.rows)
        flaw = Flaw.BACKS if shows_a_back else flaw_of(grey, reading, layout)
        return Hand(
            tuple(filter(None, rows)),
            layout.is_fan,
            len(reading.unread),
            layout.left_out,
            flaw,
            layout.places,
            layout.is_ordered,
        )

    def _nearer_than(self, layout: HandLayout, grey: Array) -> Reading | None:
        """A frame under a thumb is passed over while cards of another size are in view, so those are painted out."""
        rest, near = grey.copy(), max(map(nearness, layout.cards))
        for card in layout.cards:
            cv2.fillConvexPoly(rest, card.outline(margin_mm=2).astype(np.int32), (128,))
        found = read_main_codes(self._reader, rest)
        least_px = max(card.side_px for card in layout.cards) / _PLAINLY_BEHIND
        found.sightings = [card for card in found.sightings if AS_NEAR * nearness(card) > near]
        found.unread = [quad for quad in found.unread if sides_px(quad[None])[0] > least_px]
        return found if found.sightings or found.unread else None

    def _read_at_the_least_size(self, grey: Array) -> tuple[Array, Reading]:
        """Most hands are near enough to be read at half the size, in a quarter of the time."""
        if grey.size > _ENOUGH_PX / 2 and min(grey.shape) > 1:
            half = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            reading = read_photo(self._reader, half)
            px_per_mm = max((card.px_per_mm for card in reading.sightings), default=0)
            if px_per_mm > _AMPLE_PX_PER_MM:
                return half, reading
            if 2 * px_per_mm > _SECOND_TRY_PX_PER_MM:
                share = _SECOND_TRY_PX_PER_MM / (2 * px_per_mm)
                grey = cv2.resize(grey, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
        return grey, read_photo(self._reader, grey)


def _layout_of(reading: Reading, grey: Array) -> HandLayout:
    nearest = sorted(reading.sightings, key=nearness)[-_MOST_CARDS:]
    return layout_of(replace(reading, sightings=nearest), Point(*grey.shape[::-1]).times(0.5))


def _is_aimed_elsewhere(layout: HandLayout, grey: Array) -> bool:
    """Something in the middle of the photo may be a card that cannot be read, with those that can far behind it."""
    middle, side_px = Point(*grey.shape[::-1]).times(0.5), min(grey.shape) // 4 + 1
    away = min(card.centre.distance(middle) / (card.spec.height_mm * nearness(card)) for card in layout.cards)
    if away < _OFF_CENTRE:
        return False
    if away > _FAR_OFF_CENTRE:
        return True
    there = cv2.resize(cv2.getRectSubPix(grey, (side_px, side_px), middle), (24, 24), interpolation=cv2.INTER_AREA)
    dark, light = np.percentile(there, (3, 97))
    return bool(light - dark > _LIKE_PRINT * light)


def _read_bought(photo: bytes, finder: Finder) -> tuple[Array, Reading]:
    whole = open_colour_photo(io.BytesIO(photo), "photo")
    colour = whole.reduced(max(1.0, (whole.grey.size / _ENOUGH_FOR_NUMERALS_PX) ** 0.5))
    search = finder.in_photo(picture := Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour))
    reading = Reading()
    reading.sightings, reading.unread = (
        [Sighting.by_look(each.spec, each.corners) for each in search.matches],
        search.unsure,
    )
    return picture.grey, reading


def _reduced(grey: Array) -> Array:
    while grey.size > _ENOUGH_PX and min(grey.shape) > 1:
        share = max(0.5, 0.99 * (_ENOUGH_PX / grey.size) ** 0.5)
        # Halving is much the quickest.
        share = 0.5 if share < 0.6 else share
        grey = cv2.resize(grey, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
    return grey


def _unread_in_hand(reading: Reading, layout: HandLayout) -> list[Array]:
    """Without the frames that are too small to be as near as the hand."""
    least_px = AS_NEAR * min((card.px_per_mm * card.spec.module_mm for card in layout.cards), default=0)
    return [quad for quad in reading.unread if sides_px(quad[None])[0] / TARGET_MODULES > least_px]
