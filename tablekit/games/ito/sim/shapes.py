"""The shapes in which simulated people lay a row."""

import random

from tablekit.geometry import Point

SHAPES = ("line", "double back", "second line", "corner", "overlap", "abreast")
_ROOM_MM, _FIRST_MM, _CARD_MM = 690, 68, 52
Pose = tuple[Point, float]  # a place, and the way in which the row runs there


def poses(tile: Point, count: int, shape: str, gap_mm: float, bend_deg: float, rng: random.Random) -> list[Pose]:
    if shape == "overlap":
        pitch_mm = rng.uniform(22, 30)
        return [(tile.plus(Point(_FIRST_MM + place * pitch_mm, 0)), 0) for place in range(count)]
    if shape == "line":
        return _line(tile, count, gap_mm, bend_deg, rng)
    side = rng.choice((1, -1))
    if shape == "abreast":
        line = _line(tile, count - 1, gap_mm, 0, rng)
        place, apart_mm = rng.randrange(len(line)), side * rng.uniform(66, 76)
        middle = rng.choice((0, 0.5))
        pair = [(line[place][0].plus(Point(rng.uniform(-6, 6), (n - middle) * apart_mm)), 0.0) for n in (0, 1)]
        return [*line[:place], *rng.sample(pair, 2), *line[place + 1 :]]
    rest = rng.randint(2, min(3 if shape == "corner" else count, count // 2))
    line, step_mm = _line(tile, count - rest, gap_mm, 0, rng), _CARD_MM + gap_mm
    if shape == "corner":
        return line + [(line[-1][0].plus(Point(0, side * (10 + step_mm * (n + 1)))), 90 * side) for n in range(rest)]
    start, way = (line[-1][0], -1) if shape == "double back" else (line[0][0], 1)
    start = start.plus(Point(rng.uniform(-15, 15), side * rng.uniform(74, 105)))
    return line + [(start.plus(Point(way * step_mm * n, 0)), 90 - 90 * way) for n in range(rest)]


def _line(tile: Point, count: int, gap_mm: float, bend_deg: float, rng: random.Random) -> list[Pose]:
    gaps_mm = [rng.uniform(0, 2 * gap_mm) for _ in range(count)]
    squeeze = min(1, (_ROOM_MM - _CARD_MM * count) / sum(gaps_mm))
    at, way_deg, found = tile.plus(Point(_FIRST_MM - _CARD_MM, 0)), -bend_deg / 2, []
    for step_mm in (_CARD_MM + gap * squeeze for gap in gaps_mm):
        at = at.plus(Point(step_mm, 0).turned(way_deg))
        way_deg += bend_deg * step_mm / _ROOM_MM
        found.append((at, way_deg))
    return found
