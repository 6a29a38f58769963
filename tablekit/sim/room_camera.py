"""Films a table in a room whose light changes, from a stand that moves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from tablekit.engine.game import Deck
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.optics import HEIGHT_MM, Optics, Sensor, smear_kernel, transformed
from tablekit.sim.renderer import EXPOSURE_S, DrawnArm, Renderer, blobs_of, printed
from tablekit.sim.room import Room, Sun
from tablekit.table.frame import Array

_MARGIN_MM = 45  # of table round the view, for a camera that moves
_SHRINK = 4  # light is worked out at this much less than full size
_FULL_LIGHT = 64  # in the bytes that hold it
_BAR_MM, _SUN_CREEP_MM_PER_S = 35, 0.15
_ADAPTING_S = 0.5
_WHITE_BALANCE_SHARE = 0.6  # of a colour cast that the camera takes out


def leaning(optics: Optics, room: Room, view_mm: tuple[float, float]) -> Optics:
    """A stand that leans has a wider view and more pixels, so that the far side can still be read."""
    if not room.lean_deg:
        return optics
    px_per_mm = optics.px_per_mm / math.cos(math.radians(room.lean_deg)) ** 0.8
    optics = replace(optics, tilt_deg=room.lean_deg, tilt_towards_deg=room.lean_towards_deg, px_per_mm=px_per_mm)
    ends = np.array([(-1, 0), (1, 0), (0, -1), (0, 1), *(0.85 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))])
    # The far side is foreshortened, so there a knock would push a tile out of view.
    reach_mm = np.array(view_mm) / 2 + _MARGIN_MM * bool(room.knocks)
    pixels = transformed(ends * reach_mm, optics.table_to_picture)
    width, height = (16 * math.ceil(side / 16) for side in np.ptp(pixels, axis=0))
    x, y = ((np.array(optics.size) - pixels.min(0) - pixels.max(0)) / 2).tolist()
    return replace(optics, size=(width, height), crop_px=Point(x, y))


class RoomCamera:
    """Frames must be taken in the order of their times, as exposure follows the light with a lag."""

    def __init__(
        self, decks: Sequence[Deck], optics: Optics, room: Room, seed: int = 0, art: Callable[..., Array] = printed
    ) -> None:
        self._room, self._optics = room, optics
        self._margin_px = 8 * round(_MARGIN_MM * optics.px_per_mm / 8) * bool(room.sway_mm or room.knocks)
        width, height = (side + 2 * self._margin_px for side in optics.size)
        self._wide = replace(optics, size=(width, height), sleeves=room.sleeves)
        self._renderer = Renderer(decks, self._wide, seed, art)
        self._sensor = Sensor(optics, np.random.default_rng(seed))
        pixels = (np.dstack(np.meshgrid(np.arange(width // _SHRINK), np.arange(height // _SHRINK))) + 0.5) * _SHRINK
        places = transformed(pixels, np.linalg.inv(self._wide.table_to_picture)).reshape(pixels.shape)
        self._xs, self._ys = cv2.split(places.astype(np.float32))
        self._gains, self._at_s = np.ones(3), -math.inf
        self._usual: Array | None = None

    def shoot(self, pieces: Sequence[Piece], arms: Sequence[DrawnArm], at_s: float) -> Array:
        pieces = [replace(piece, at=self._parallax(piece.at, piece.height_mm)) for piece in pieces]
        arms = [replace(arm, fingertip=self._parallax(arm.fingertip, arm.height_mm)) for arm in arms]
        scene = self._renderer.draw(pieces)
        self._renderer.draw_arms(scene, arms)
        light = self._light(arms, at_s)
        gains = self._exposure(scene, light, at_s)
        light = cv2.convertScaleAbs(cv2.transform(light, np.diag(gains)), alpha=_FULL_LIGHT)
        cv2.multiply(scene, cv2.resize(light, self._wide.size), scene, scale=1 / _FULL_LIGHT)
        # A camera that makes up for dim light makes its noise stronger too.
        picture = self._sensor.expose(self._aimed(scene, at_s), noise_gain=max(1, float(gains.mean())) ** 0.5)
        turns = sum(turn_s <= at_s for turn_s in self._room.turns_s)
        return cv2.rotate(picture, turns % 4 - 1) if turns % 4 else picture

    def _parallax(self, place: Point, height_mm: float) -> Point:
        """From a stand that leans, what is higher seems to lie further away."""
        lean_mm = height_mm * math.tan(math.radians(self._room.lean_deg))
        way_deg = self._optics.tilt_towards_deg - self._optics.turn_deg + 90
        return place.plus(Point(lean_mm, 0).turned(way_deg)) if lean_mm else place

    def _light(self, arms: Sequence[DrawnArm], at_s: float) -> Array:
        room, lamps = self._room, self._room.lamps_at(at_s)
        away = np.clip(0.5 - self._along(lamps.side_deg) / 900, 0, 1)
        planes = [(1 - lamps.falloff * away) * (lamps.level * share) for share in lamps.tint]
        for shadow in room.shadows:
            if tip := shadow.tip_at(at_s):
                radius_mm = shadow.width_mm / 2
                ring = np.array([Point(radius_mm, 0).turned(angle) for angle in range(0, 360, 12)]) + tip
                ends = (ring + Point(out_mm, 0).turned(shadow.seat_deg) for out_mm in (radius_mm, 700))
                shade = self._filled([np.vstack(list(ends))], shadow.blur_mm)
                for plane, share in zip(planes, shadow.tint, strict=True):
                    plane *= 1 - shade * (1 - (1 - shadow.depth) * share / np.mean(shadow.tint))
        if room.sun and (strength := room.sun.strength_at(at_s)):
            panes = self._filled(_panes(room.sun, at_s), room.sun.blur_mm)
            planes = [plane + panes * (strength * share) for plane, share in zip(planes, room.sun.tint, strict=True)]
        if arms:
            outlines = [blob.outline() for arm in arms for blob in blobs_of(arm)]
            shade = self._filled([each + room.arm_shadow_offset_mm for each in outlines], room.arm_shadow_blur_mm)
            shade *= room.arm_shadow_depth * (1 - self._filled(outlines, 0))
            planes = [plane * (1 - shade) for plane in planes]
        return cv2.merge(planes)

    def _along(self, way_deg: float) -> Array:
        x, y = Point(1, 0).turned(way_deg)
        return np.asarray(self._xs * x + self._ys * y)

    def _filled(self, outlines_mm: Sequence[Array], blur_mm: float) -> Array:
        mask = np.zeros(self._xs.shape, np.uint8)
        for outline in outlines_mm:
            cells = (self._wide.in_front(outline) / _SHRINK - 0.5) * 16
            cv2.fillConvexPoly(mask, cv2.convexHull(cells.astype(np.int32)), (255,), cv2.LINE_AA, 4)
        side = 2 * round(1.2 * blur_mm * self._optics.px_per_mm / _SHRINK) + 1
        return cv2.blur(cv2.blur(mask.astype(np.float32) / 255, (side, side)), (side, side))

    def _exposure(self, scene: Array, light: Array, at_s: float) -> Array:
        """The camera holds the picture's mean where it is for the same table in plain light."""
        if not self._room.is_automatic:
            return self._gains
        some = scene[::16, ::16][: len(light[::4]), : light[::4, ::4].shape[1]] + np.float32(20)
        self._usual = some.mean((0, 1)) if self._usual is None else self._usual
        wanted = self._usual / (some * light[::4, ::4]).mean((0, 1))
        wanted = wanted.mean() * (wanted / wanted.mean()) ** _WHITE_BALANCE_SHARE
        self._gains = self._gains + (wanted - self._gains) * (1 - math.exp((self._at_s - at_s) / _ADAPTING_S))
        self._at_s = at_s
        return np.asarray(self._gains)

    def _aimed(self, scene: Array, at_s: float) -> Array:
        if not self._margin_px:
            return scene
        (shift, turn_deg), optics = self._room.aim_at(at_s), self._optics
        # The stand bends, so the camera turns about its own middle.
        turn, _ = cv2.Rodrigues(np.array([-shift.y / HEIGHT_MM, shift.x / HEIGHT_MM, math.radians(turn_deg)]))
        change = optics.lens @ turn @ np.linalg.inv(self._wide.lens)
        picture = cv2.warpPerspective(scene, change, optics.size, borderMode=cv2.BORDER_REPLICATE)
        x, y = self._room.aim_at(at_s + EXPOSURE_S)[0].minus(shift).times(optics.px_per_mm)
        if (smear_px := math.hypot(x, y)) > 1:
            picture = cv2.filter2D(picture, -1, smear_kernel(min(smear_px, 20), math.degrees(math.atan2(y, x))))
        return picture


def _panes(sun: Sun, at_s: float) -> list[Array]:
    at, (wide, tall) = sun.at.plus(Point(_SUN_CREEP_MM_PER_S * at_s, 0)), sun.pane_mm
    corners = [Point(_BAR_MM / 2 + x, _BAR_MM / 2 + y) for x in (0, wide) for y in (0, tall)]
    return [
        np.array([Point(across * x + 0.3 * down * y, down * y).turned(sun.angle_deg).plus(at) for x, y in corners])
        for across in (-1, 1)
        for down in (-1, 1)
    ]
