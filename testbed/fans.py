"""Photos of cards held in a hand, drawn from the printed art by a camera model of their own."""

import math
import random
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from tablekit.geometry import ORIGIN, Point
from tablekit.installed import DECKS
from tablekit.printing.booklets import Style
from tablekit.printing.raster import picture_of
from tablekit.sim.optics import smear_kernel
from tablekit.sim.renderer import SKINS
from tablekit.sim.surfaces import SURFACES, clouds, surface
from tablekit.ui.catalogues import language

RAINBOWS = [spec.id for deck in DECKS for spec in deck.specs if spec.corner_codes]
_ART_PX_PER_MM = 10
_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Held:
    """A card, in millimetres on the plane of the hand. One with a depth lies that far behind it."""

    id: str
    at: Point
    angle_deg: float = 0
    depth_mm: float = 0


@dataclass(frozen=True)
class Shot:
    size: tuple[int, int] = (1600, 1200)
    view_mm: float = 300  # across the longer side, at the hand
    roll_deg: float = 0
    tilt_deg: float = 0
    tilt_towards_deg: float = 0
    aim: Point = ORIGIN
    blur_mm: float = 0.12
    motion_mm: float = 0
    noise: float = 3
    brightness: float = 1
    shadow: float = 0
    glare: float = 0
    edge_shadow: float = 0.3  # that each card casts on the one behind
    jpeg_quality: int = 88
    table: str = "wood"
    edition: int = 2
    saves_ink: bool = False


def fan(ids, step_deg=13, pivot=Point(0, 40), jitter=lambda: 0):  # noqa: B008
    """The first is at the back. A positive step spreads them clockwise, which shows their left corners."""
    angles = np.cumsum([0, *(step_deg + jitter() for _ in ids[1:])])
    angles = angles - angles[-1] / 2
    return [Held(key, pivot.minus(pivot.turned(angle)), angle) for key, angle in zip(ids, angles, strict=True)]


def rows(*lines, pitch=Point(70, 96)):  # noqa: B008
    return [
        Held(key, Point((place - (len(line) - 1) / 2) * pitch.x, (row - (len(lines) - 1) / 2) * pitch.y), place % 3 - 1)
        for row, line in enumerate(lines)
        for place, key in enumerate(line)
    ]


@lru_cache(maxsize=160)
def _art(card_id, edition, saves_ink):
    item = next(deck.editions[edition - 1].prints[card_id] for deck in DECKS if card_id in deck.prints)
    picture = picture_of(Style(saves_ink=saves_ink).styled(item), _ART_PX_PER_MM * 25.4, language(), 254)
    return cv2.convertScaleAbs(np.asarray(picture)[..., ::-1], alpha=0.84, beta=24)


def pixels_of(shot, places_mm, depth_mm=0):
    """A phone's lens sees about 67 degrees across."""
    distance_mm = shot.view_mm / 1.33
    towards = math.radians(shot.tilt_towards_deg)
    tilt, _ = cv2.Rodrigues(np.array([math.cos(towards), math.sin(towards), 0]) * math.radians(shot.tilt_deg))
    roll, _ = cv2.Rodrigues(np.array([0, 0, math.radians(shot.roll_deg)]))
    flat = np.array(places_mm, float) - shot.aim
    space = np.hstack([flat, np.zeros((len(flat), 1))]) @ (roll @ tilt).T + (0, 0, distance_mm + depth_mm)
    return space[:, :2] / space[:, 2:] * max(shot.size) / 1.33 + np.array(shot.size) / 2


def outline_of(shot, card):
    half = np.array(_art(card.id, shot.edition, shot.saves_ink).shape[1::-1]) / _ART_PX_PER_MM / 2
    corners = [Point(*corner).turned(card.angle_deg).plus(card.at) for corner in _SIGNS * half]
    return pixels_of(shot, corners, card.depth_mm)


def _paste(scene, shot, card):
    corners, art = outline_of(shot, card), _art(card.id, shot.edition, shot.saves_ink)
    px_per_mm = np.linalg.norm(corners[1] - corners[0]) / art.shape[1] * _ART_PX_PER_MM
    left, top = np.maximum(corners.min(0) - 3 * px_per_mm, 0).astype(int)
    right, bottom = np.minimum(corners.max(0) + 3 * px_per_mm, shot.size).astype(int)
    if left >= right or top >= bottom:
        return
    if px_per_mm < _ART_PX_PER_MM:
        art = cv2.GaussianBlur(art, (0, 0), 0.35 * _ART_PX_PER_MM / px_per_mm)
    patch, edges = scene[top:bottom, left:right], (_SIGNS + 1) / 2 * art.shape[1::-1] - 0.5
    warp = cv2.getPerspectiveTransform(np.float32(edges), np.float32(corners - (left, top)))
    size = patch.shape[1::-1]
    cover = cv2.warpPerspective(np.ones(art.shape[:2], np.float32), warp, size)
    shade = 1 - 2 * shot.edge_shadow * cv2.blur(cover, (round(1.2 * px_per_mm) | 1,) * 2)
    behind = cv2.multiply(patch, cv2.merge([np.maximum(shade, 0)] * 3), dtype=cv2.CV_8U)
    face = cv2.warpPerspective(art, warp, size, borderMode=cv2.BORDER_REPLICATE)
    patch[:] = cv2.blendLinear(face, behind, cover, 1 - cover)


def photo(cards, shot=Shot(), thumbs=(), seed=0):
    """A JPEG. Later cards lie on earlier ones. Each thumb is its tip and its root."""
    rng, px_per_mm = np.random.default_rng(seed), max(shot.size) / shot.view_mm
    small = tuple(side // 2 for side in shot.size)
    scene = cv2.resize(surface(shot.table, small, px_per_mm / 4, rng), shot.size)
    for card in cards:
        _paste(scene, shot, card)
    for thumb in thumbs:
        tip, root = pixels_of(shot, thumb).astype(int).tolist()
        cv2.line(scene, tip, root, SKINS[seed % len(SKINS)], round(20 * px_per_mm), cv2.LINE_AA)
    light = (1 - 0.25 * clouds(small, (4, 3), rng)) * (1 - shot.shadow * (clouds(small, (5, 4), rng) > 0.55))
    light = cv2.resize(cv2.blur(np.float32(light * shot.brightness), (5, 5)), shot.size)
    scene = cv2.multiply(scene, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    if shot.glare:
        sheen = cv2.resize(np.float32(shot.glare * clouds(small, (6, 5), rng) ** 2), shot.size)
        scene = cv2.blendLinear(np.full_like(scene, 255), scene, sheen, 1 - sheen)
    scene = cv2.GaussianBlur(scene, (0, 0), max(0.4, shot.blur_mm * px_per_mm))
    if shot.motion_mm * px_per_mm > 1:
        scene = cv2.filter2D(scene, -1, smear_kernel(shot.motion_mm * px_per_mm, rng.uniform(0, 180)))
    grain = rng.standard_normal(scene.shape[:2], np.float32) * shot.noise
    scene = cv2.add(scene, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
    return cv2.imencode(".jpg", scene, (cv2.IMWRITE_JPEG_QUALITY, shot.jpeg_quality))[1].tobytes()


def random_fan(seed, step_deg=13, upside_down=0, **fixed):
    """A photo, and its fan's cards from the thumb. Everything about the hand, the phone and the light is drawn."""
    rng = random.Random(seed)
    count, way = rng.choice((3, 5, 6, 7, 7, 7, 8, 8, 9, 10)), rng.choice((1, -1))
    ids = rng.sample(RAINBOWS, count + 3)
    pivot = Point(way * rng.uniform(-31, 12), rng.uniform(26, 75))
    hand = fan(ids[:count], way * step_deg, pivot, lambda: rng.uniform(-1.5, 1.5))
    wide = rng.choice((1280, 1600, 2016, 2200))
    shot = Shot(
        size=rng.choice(((wide, wide * 3 // 4), (wide * 3 // 4, wide))),
        view_mm=rng.uniform(260, 420),
        roll_deg=rng.choice((0, 0, 90, 180, 270)) + rng.uniform(-25, 25),
        tilt_deg=rng.uniform(0, 35),
        tilt_towards_deg=rng.uniform(0, 360),
        aim=Point(rng.uniform(-15, 15), rng.uniform(-15, 15)),
        blur_mm=rng.uniform(0.08, 0.35),
        motion_mm=rng.choice((0, rng.uniform(0, 0.9))),
        noise=rng.uniform(1, 8),
        brightness=rng.uniform(0.35, 1.15),
        shadow=rng.choice((0, rng.uniform(0, 0.55))),
        glare=rng.choice((0, rng.uniform(0, 0.6))),
        edge_shadow=rng.uniform(0.05, 0.5),
        jpeg_quality=rng.randint(60, 95),
        table=rng.choice(SURFACES),
        saves_ink=rng.random() < 0.15,
    )
    shot = replace(shot, **fixed)
    # The whole hand is in the picture.
    while not all((((at := outline_of(shot, card)) > 0) & (at < shot.size)).all() for card in hand):
        shot = replace(shot, view_mm=shot.view_mm * 1.05)
    behind = [
        Held(key, Point(rng.uniform(150, 260), 0).turned(rng.uniform(0, 360)), rng.uniform(0, 360), depth_mm)
        for depth_mm in [shot.view_mm * rng.uniform(0.4, 1)]
        for key in ids[count : count + rng.randint(0, 3)]
    ]
    front = hand[-1]
    tip = Point(rng.uniform(-18, 18), rng.uniform(5, 35)).turned(front.angle_deg).plus(front.at)
    thumb = (tip, tip.plus(Point(0, 80).turned(rng.uniform(-50, 50))))
    hand = [replace(card, angle_deg=card.angle_deg + 180 * (rng.random() < upside_down)) for card in hand]
    return photo([*behind, *hand], shot, [thumb], seed), ids[:count][::-1]


def random_numbers(seed):
    """One to three ito cards side by side, either way up and perhaps under a thumb, with others on the table behind."""
    rng = random.Random(seed)
    ids, count = [f"ito/{number}" for number in rng.sample(range(1, 101), 6)], rng.choice((1, 1, 2, 3))
    shot = Shot(
        size=rng.choice(((1600, 1200), (1200, 1600))),
        view_mm=rng.uniform(240, 380),
        roll_deg=rng.uniform(-25, 25),
        tilt_deg=rng.uniform(0, 30),
        tilt_towards_deg=rng.uniform(0, 360),
        aim=Point(rng.uniform(-25, 25), rng.uniform(-25, 25)),
        blur_mm=rng.uniform(0.08, 0.35),
        brightness=rng.uniform(0.35, 1.15),
        shadow=rng.choice((0, rng.uniform(0, 0.55))),
        table=rng.choice(SURFACES),
    )
    hand = [
        Held(key, Point((place - (count - 1) / 2) * 50, 0), rng.choice((0, 180)) + rng.uniform(-6, 6))
        for place, key in enumerate(ids[:count])
    ]
    behind = [
        Held(
            rng.choice((key, key, "ito/back")),
            Point(rng.uniform(90, 260), 0).turned(rng.uniform(0, 360)),
            rng.uniform(0, 360),
            depth_mm,
        )
        for depth_mm in [shot.view_mm * rng.uniform(0.4, 1)]
        for key in ids[3 : 3 + rng.randint(1, 3)]
    ]
    tip = rng.choice(hand).at.plus(Point(rng.uniform(-14, 14), rng.uniform(-5, 35)))
    return photo([*behind, *hand], shot, [(tip, tip.plus(Point(0, 90).turned(rng.uniform(-30, 30))))], seed), ids[
        :count
    ]
