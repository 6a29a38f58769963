"""Draws cards, crystals and arms."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from tablekit.engine.game import Deck, Print
from tablekit.engine.script import MUG, Piece
from tablekit.geometry import ORIGIN, Point
from tablekit.printing.raster import MM_PER_INCH, picture_of
from tablekit.sim import sleeves
from tablekit.sim.optics import HEIGHT_MM, Optics, Sensor, smear_kernel, transformed
from tablekit.sim.surfaces import surface
from tablekit.table.frame import Array
from tablekit.ui.catalogues import language
from tablekit.ui.palette import HUE_BY_ID, rgb

CRYSTAL_RADIUS_MM = 5.5
SKINS = ((168, 192, 232), (120, 156, 208), (78, 110, 160), (44, 62, 98))
_PAPER, _INK = 238, 22
_SUPERSAMPLE = 2
EXPOSURE_S = 0.01
MUG_RADIUS_MM = 42
_RING = np.array([Point(1, 0).turned(angle) for angle in range(0, 360, 15)])


@dataclass(frozen=True)
class DrawnArm:
    """A simulated arm. `from_deg` points from its fingertip to its shoulder."""

    fingertip: Point
    from_deg: float  # the direction in which the arm leaves the table
    skin: int = 0
    height_mm: float = 0


@dataclass(frozen=True)
class Blob:
    """Anything round and plain: a crystal, a fingertip, a drink. It may be drawn out into a capsule."""

    at: Point
    radius_mm: float
    bgr: tuple[int, ...]
    to: Point | None = None

    def outline(self) -> Array:
        """Points round both of its ends."""
        return np.vstack([_RING * self.radius_mm + self.at, _RING * self.radius_mm + (self.to or self.at)])


def crystal(hue_id: str, at: Point) -> Blob:
    return Blob(at, CRYSTAL_RADIUS_MM, tuple(round(level * 0.9) for level in rgb(HUE_BY_ID[hue_id].colour)[::-1]))


def seen_at(piece: Piece, place: Point) -> Point:
    """Where on the table a place on a piece seems to be, from the camera. What is higher looks larger."""
    flat = Point(place.x * piece.width_share, place.y).turned(piece.angle_deg).plus(piece.at)
    return flat.times(HEIGHT_MM / (HEIGHT_MM - piece.height_mm))


def blobs_of(arm: DrawnArm) -> list[Blob]:
    def at(back_mm: float, aside_mm: float = 0) -> Point:
        return Point(back_mm, aside_mm).turned(arm.from_deg).plus(arm.fingertip)

    skin = SKINS[arm.skin % len(SKINS)]
    fingers = [Blob(at(abs(side) * 0.4 - 12, side), 9, skin, at(70, side * 0.9)) for side in (-27, -9, 9, 27)]
    sleeve = ((140, 82, 48), (60, 60, 66), (92, 70, 170), (200, 204, 206))[arm.skin % 4]
    return [
        *fingers,
        Blob(at(35, 52), 10, skin, at(105, 28)),
        Blob(at(80), 38, skin, at(105)),
        Blob(at(120), 28, skin, at(220)),
        Blob(at(220), 40, sleeve, at(1500)),
    ]


@lru_cache(maxsize=64)
def printed(card: Print, px_per_mm: float, ink_spread_mm: float = 0, toner: float = 1) -> Array:
    """The card as a home printer would leave it, in BGR."""
    fine = 12.0 if ink_spread_mm else px_per_mm
    art = np.asarray(picture_of(card, fine * MM_PER_INCH, language()))[:, :, ::-1]
    if ink_spread_mm:
        reach = 2 * round(abs(ink_spread_mm) * fine) + 1
        art = (cv2.erode if ink_spread_mm > 0 else cv2.dilate)(art, np.ones((reach, reach), np.uint8))
        art = cv2.resize(art, None, fx=px_per_mm / fine, fy=px_per_mm / fine, interpolation=cv2.INTER_AREA)
    depth = (_PAPER - _INK) * toner
    return cv2.convertScaleAbs(art, alpha=depth / 255, beta=_PAPER - depth)


class Renderer:
    """Draws the table, and takes its picture."""

    def __init__(
        self, decks: Sequence[Deck], optics: Optics, seed: int = 0, art: Callable[..., Array] = printed
    ) -> None:
        random = np.random.default_rng(seed)
        self.optics = optics
        self.prints = {key: item for deck in decks for key, item in deck.prints.items()}
        self._crystal_spots = {spec.id: spec.crystal_at for deck in decks for spec in deck.specs}
        self._art = art
        self._table = surface(optics.surface, optics.size, optics.px_per_mm, random)
        self._sensor = Sensor(optics, random)
        self._resting: tuple[tuple[Piece, ...], Array] = ((), self._table)

    def shoot(
        self, pieces: Sequence[Piece], arms: Sequence[DrawnArm] = (), things: Sequence[Blob] = (), dimmed: float = 1
    ) -> Array:
        """Later pieces lie on earlier ones."""
        scene = self.draw(pieces)
        for thing in things:
            self._draw_blob(scene, thing)
        for arm in arms:
            self._cast_shadow(scene, blobs_of(arm))
            self.draw_arms(scene, [arm])
        return self._sensor.expose(scene, dimmed)

    def draw_arms(self, scene: Array, arms: Sequence[DrawnArm]) -> None:
        for blob in (blob for arm in arms for blob in blobs_of(arm)):
            self._draw_blob(scene, blob)

    def bump(self, shift_mm: Point, turn_deg: float) -> None:
        """Knocks the camera, so that the table and all on it move in the picture."""
        before = self.optics.table_to_picture
        self.optics = replace(
            self.optics,
            turn_deg=self.optics.turn_deg + turn_deg,
            off_centre_mm=self.optics.off_centre_mm.plus(shift_mm),
        )
        change = self.optics.table_to_picture @ np.linalg.inv(before)
        self._table = cv2.warpPerspective(self._table, change, self.optics.size, borderMode=cv2.BORDER_REFLECT)
        self._resting = ((), self._table)

    def side_shown(self, piece: Piece) -> Print:
        face = self.prints[piece.id]
        return face if piece.face_up or face.back_id is None else self.prints[face.back_id]

    def draw(self, pieces: Sequence[Piece]) -> Array:
        """The table in an even light, before the lens and the sensor."""
        pieces = tuple(pieces)
        # Moving pieces are last in the list, so the picture of all the others can be reused.
        still = next((n for n, piece in enumerate(pieces) if piece.speed != ORIGIN), max(0, len(pieces) - 1))
        drawn, picture = self._resting
        if drawn != pieces[:still]:
            drawn, picture = (
                (drawn, picture.copy())
                if drawn == pieces[: len(drawn)] and len(drawn) < still
                else ((), self._table.copy())
            )
            for piece in pieces[len(drawn) : still]:
                self._draw_piece(picture, piece)
            self._resting = (pieces[:still], picture)
        picture = picture.copy()
        for piece in pieces[still:]:
            self._draw_piece(picture, piece)
        return picture

    def _draw_piece(self, scene: Array, piece: Piece) -> None:
        if piece.id == MUG:
            self._draw_blob(scene, Blob(piece.at, MUG_RADIUS_MM, (225, 222, 215)))
            self._draw_blob(scene, Blob(piece.at, MUG_RADIUS_MM - 6, (30, 50, 84)))
            return
        side = self.side_shown(piece)
        optics = self.optics
        art = self._art(side, math.ceil(optics.px_per_mm * _SUPERSAMPLE), optics.ink_spread_mm, optics.toner)
        if optics.sleeves and self.prints[piece.id].back_id:
            art = sleeves.in_sleeve(art, len(art) / side.height_mm, optics.sleeves, piece)
            self._draw_rim(scene, self._corners(piece, side, sleeves.RIM_MM))
        self._paste(scene, art, self._corners(piece, side), piece.speed)
        if piece.crystal and (spot := self._crystal_spots.get(side.id)):
            self._draw_blob(scene, crystal(piece.crystal, seen_at(piece, spot)))

    def _corners(self, piece: Piece, side: Print, margin_mm: float = 0) -> Array:
        wide, tall = side.width_mm / 2 + margin_mm, side.height_mm / 2 + margin_mm
        corners = [seen_at(piece, Point(x * wide, y * tall)) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        return transformed(np.array(corners), self.optics.table_to_picture)

    def _draw_rim(self, scene: Array, corners: Array) -> None:
        left, top = np.maximum(np.floor(corners.min(0)).astype(int) - 2, 0)
        right, bottom = np.maximum(np.ceil(corners.max(0)).astype(int) + 2, 0)
        if (patch := scene[top:bottom, left:right]).size:
            hazy = patch.copy()
            cv2.fillConvexPoly(hazy, ((corners - (left, top)) * 16).astype(np.int32), (255,) * 3, cv2.LINE_AA, 4)
            patch[:] = cv2.addWeighted(patch, 1 - sleeves.RIM_HAZE, hazy, sleeves.RIM_HAZE, 0)

    def _paste(self, scene: Array, art: Array, corners: Array, speed: Point) -> None:
        left, top = np.maximum(np.floor(corners.min(0)).astype(int) - 2, 0)
        right, bottom = np.minimum(np.ceil(corners.max(0)).astype(int) + 2, self.optics.size)
        if left >= right or top >= bottom:
            return
        height, width = art.shape[:2]
        edges = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
        fine_corners = ((corners - (left, top) + 0.5) * _SUPERSAMPLE - 0.5).astype(np.float32)
        patch = scene[top:bottom, left:right]
        fine = cv2.resize(patch, None, fx=_SUPERSAMPLE, fy=_SUPERSAMPLE, interpolation=cv2.INTER_NEAREST)
        # The thin shadow of the card's edge is what tells it from a white table or another card.
        warp = cv2.getPerspectiveTransform(edges, fine_corners)
        if art.shape[2] == 4:  # it is cut to a shape
            cut = cv2.warpPerspective(art, warp, fine.shape[1::-1])
            is_card = cut[..., 3] > 127
            fine[cv2.dilate(is_card.view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 120
            fine[is_card] = cut[is_card, :3]
        else:
            cv2.polylines(fine, [(fine_corners * 16).astype(np.int32)], True, (120, 120, 120), 2, cv2.LINE_AA, 4)
            cv2.warpPerspective(art, warp, fine.shape[1::-1], fine, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
        patch[:] = cv2.resize(fine, patch.shape[1::-1], interpolation=cv2.INTER_AREA)
        if (smear_px := math.hypot(*speed) * EXPOSURE_S * self.optics.px_per_mm) > 1:
            way_deg = math.degrees(math.atan2(speed.y, speed.x)) + self.optics.turn_deg
            patch[:] = cv2.filter2D(patch, -1, smear_kernel(min(smear_px, 20), way_deg))

    def _outline(self, blob: Blob) -> Array:
        return cv2.convexHull((self.optics.in_front(blob.outline()) * 16).astype(np.int32))

    def _draw_blob(self, scene: Array, blob: Blob) -> None:
        cv2.fillConvexPoly(scene, self._outline(blob), blob.bgr, cv2.LINE_AA, 4)

    def _cast_shadow(self, scene: Array, blobs: list[Blob]) -> None:
        shrink = 8
        shade = np.zeros((scene.shape[0] // shrink, scene.shape[1] // shrink, 3), np.uint8)
        for blob in blobs:
            outline = (self._outline(blob) + round(16 * 9 * self.optics.px_per_mm)) // shrink
            cv2.fillConvexPoly(shade, outline, (70, 70, 70), cv2.LINE_AA, 4)
        light = cv2.resize(cv2.bitwise_not(cv2.blur(shade, (3, 3))), self.optics.size)
        cv2.multiply(scene, light, scene, scale=1 / 255)
