import math
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import pygame

from tablekit.geometry import Point
from tablekit.ui.drawing import Circle, Colour, Drawing, Grid, Group, Line, Polygon, Rect, Shape, Text
from tablekit.ui.language import Language
from tablekit.ui.palette import rgb
from tablekit.ui.text_layout import lay_out

_KEPT_PIXELS = 3_000_000
# A picture, and where its top left lies from the shape's anchor.
Sprite = tuple[pygame.Surface, Point]


class Painter:
    """Renders drawings with pygame. Each shape is drawn large and reduced, for smooth edges."""

    def __init__(self, language: Language) -> None:
        pygame.font.init()
        self.language = language
        self._sprites: OrderedDict[Hashable, Sprite] = OrderedDict()
        self._kept_pixels = 0
        self._font = lru_cache(maxsize=48)(_open_font)

    def paint(self, surface: pygame.Surface, drawing: Drawing, origin: Point, scale: float) -> None:
        surface.blits([(picture, (round(at.x), round(at.y))) for picture, at in self._placed(drawing, origin, scale)])

    def _placed(self, drawing: Drawing, origin: Point, scale: float) -> list[Sprite]:
        placed = []
        for shape in drawing:
            if isinstance(shape, Group) and shape.is_loose:
                inner = Point(shape.x, shape.y).times(scale).plus(origin)
                placed += self._placed(shape.shapes, inner, scale * shape.scale)
                continue
            anchor, shape = _unanchored(shape)
            picture, corner = self._sprite(shape, scale)
            at = anchor.times(scale).plus(origin)
            placed.append((picture, Point(round(at.x), round(at.y)).plus(corner)))
        return placed

    def _sprite(self, shape: Shape, scale: float) -> Sprite:
        key = (shape, scale)
        if sprite := self._sprites.get(key):
            self._sprites.move_to_end(key)
            return sprite
        if isinstance(shape, Group):
            sprite = self._group(shape, scale)
        else:
            sprite = self._text(shape, scale) if isinstance(shape, Text) else _smooth(shape, scale)
        self._sprites[key] = sprite
        self._kept_pixels += _weight(sprite)
        while self._kept_pixels > _KEPT_PIXELS and len(self._sprites) > 1:
            self._kept_pixels -= _weight(self._sprites.popitem(last=False)[1])
        return sprite

    def _group(self, group: Group, scale: float) -> Sprite:
        if not group.angle_deg and group.squeeze == 1:
            return _merged(self._placed(group.shapes, Point(0, 0), scale * group.scale))
        picture, corner = self._sprite(replace(group, angle_deg=0, squeeze=1), scale)
        width, height = picture.get_size()
        middle = Point((corner.x + width / 2) * group.squeeze, corner.y + height / 2).turned(group.angle_deg)
        if group.squeeze != 1:
            picture = pygame.transform.smoothscale(picture, (max(1, round(width * group.squeeze)), height))
        if group.angle_deg == 180:
            picture = pygame.transform.flip(picture, True, True)
        elif group.angle_deg:
            picture = pygame.transform.rotozoom(picture, -group.angle_deg, 1)
        return picture, middle.minus(Point(*picture.get_size()).times(0.5))

    def _text(self, box: Text, scale: float) -> Sprite:
        layout = lay_out(box, self.language.say(box.words))
        # Small type is drawn large too, since hinting would change its width.
        fine = max(1, math.ceil(48 / (layout.size * scale)))
        lines = []
        for run in layout.runs:
            font = self._font(run.font.path, max(1, round(layout.size * scale * fine)))
            if not font.size(run.text)[0]:
                continue  # pygame refuses to draw text that has no width, such as a lone accent
            drawn = font.render(run.text, True, rgb(box.colour))
            size = (max(1, round(drawn.get_width() / fine)), max(1, round(drawn.get_height() / fine)))
            slack = (run.width * scale - size[0]) * {"left": 0, "centre": 0.5, "right": 1}[box.align]
            corner = Point(run.x * scale + slack, run.baseline * scale - font.get_ascent() / fine)
            drawn = pygame.transform.smoothscale(drawn, size) if fine > 1 else drawn
            # A line of type is twice as tall as its ink, and every pixel of it would be blended at each frame.
            ink = drawn.get_bounding_rect()
            lines.append((drawn.subsurface(ink).copy(), Point(round(corner.x) + ink.x, round(corner.y) + ink.y)))
        return _merged(lines)


def _open_font(path: Path, size_px: int) -> pygame.font.Font:
    return pygame.font.Font(str(path), size_px)


def _weight(sprite: Sprite) -> int:
    # The constant stands for a sprite's key and bookkeeping, so that tiny ones cannot pile up without end.
    return sprite[0].get_width() * sprite[0].get_height() + 2000


def _unanchored(shape: Shape) -> tuple[Point, Shape]:
    """The shape without its position, so that one that moves is rendered only once."""
    if isinstance(shape, Group):
        return Point(shape.x, shape.y), Group(shape.shapes, 0, 0, shape.scale, shape.angle_deg, shape.squeeze)
    return Point(0, 0), shape


def _merged(sprites: list[Sprite]) -> Sprite:
    if len(sprites) == 1:
        return sprites[0]
    boxes = [picture.get_rect(topleft=(round(at.x), round(at.y))) for picture, at in sprites]
    whole = boxes[0].unionall(boxes[1:]) if boxes else pygame.Rect(0, 0, 1, 1)
    merged = pygame.Surface(whole.size, pygame.SRCALPHA)
    for (picture, _), box in zip(sprites, boxes, strict=True):
        merged.blit(picture, box.move(-whole.x, -whole.y))
    return merged, Point(whole.x, whole.y)


def _smooth(shape: Rect | Circle | Polygon | Line | Grid, scale: float) -> Sprite:
    low, high, colour = _extent(shape)
    corner = Point(math.floor(low.x * scale) - 1, math.floor(low.y * scale) - 1)
    size = (math.ceil(high.x * scale - corner.x) + 1, math.ceil(high.y * scale - corner.y) + 1)
    fine = 4 if size[0] * size[1] < 20_000 else 2
    large = pygame.Surface((size[0] * fine, size[1] * fine), pygame.SRCALPHA)
    # Clear pixels carry the shape's colour, or reducing would give its edge a dark fringe.
    large.fill((*rgb(colour), 0))
    _draw(large, shape, corner.times(-fine), scale * fine)
    return pygame.transform.smoothscale(large, size), corner


def _extent(shape: Rect | Circle | Polygon | Line | Grid) -> tuple[Point, Point, Colour]:
    """The corners of a shape's box, and the colour at its edge."""
    if isinstance(shape, Polygon | Line):
        xs, ys = zip(*shape.points, strict=True)
        low, high = Point(min(xs), min(ys)), Point(max(xs), max(ys))
        pad, colour = (shape.width / 2, shape.colour) if isinstance(shape, Line) else (0, shape.fill)
    elif isinstance(shape, Grid):
        low = Point(shape.x, shape.y)
        high, pad, colour = low.plus(Point(len(shape.rows[0]), len(shape.rows)).times(shape.cell)), 0, shape.fill
    else:
        low = Point(shape.x, shape.y)
        high = low.plus(Point(shape.width, shape.height)) if isinstance(shape, Rect) else low
        pad = shape.stroke_width / 2 + (shape.radius if isinstance(shape, Circle) else 0)
        colour = shape.stroke or shape.fill or "#000000"
    return low.minus(Point(pad, pad)), high.plus(Point(pad, pad)), colour


def _draw(surface: pygame.Surface, shape: Rect | Circle | Polygon | Line | Grid, origin: Point, scale: float) -> None:
    def at(x: float, y: float) -> Point:
        return Point(round(origin.x + x * scale), round(origin.y + y * scale))

    def box(x: float, y: float, width: float, height: float) -> pygame.Rect:
        return pygame.Rect(at(x, y), at(x + width, y + height).minus(at(x, y)))

    if isinstance(shape, Polygon):
        pygame.draw.polygon(surface, rgb(shape.fill), [at(*point) for point in shape.points])
    elif isinstance(shape, Line):
        ends, radius = [at(*point) for point in shape.points], shape.width * scale / 2
        for end in ends:
            pygame.draw.circle(surface, rgb(shape.colour), end, radius)
        for start, end in pairwise(ends):
            aside = end.minus(start).turned(90).times(radius / (start.distance(end) or 1))
            corners = [start.plus(aside), end.plus(aside), end.minus(aside), start.minus(aside)]
            pygame.draw.polygon(surface, rgb(shape.colour), corners)
    elif isinstance(shape, Grid):
        for y, row in enumerate(shape.rows):
            for x in (x for x, is_dark in enumerate(row) if is_dark):
                surface.fill(
                    rgb(shape.fill), box(shape.x + x * shape.cell, shape.y + y * shape.cell, shape.cell, shape.cell)
                )
    else:
        half = shape.stroke_width / 2 if shape.stroke else 0
        inside = (*rgb(shape.fill), 255) if shape.fill else (*rgb(shape.stroke or "#000000"), 0)
        layers = [((*rgb(shape.stroke), 255), half), (inside, -half)] if shape.stroke else [(inside, 0)]
        for paint, grow in layers:
            if isinstance(shape, Circle):
                pygame.draw.circle(surface, paint, at(shape.x, shape.y), (shape.radius + grow) * scale)
            else:
                area = box(shape.x - grow, shape.y - grow, shape.width + 2 * grow, shape.height + 2 * grow)
                pygame.draw.rect(
                    surface,
                    paint,
                    area,
                    border_radius=max(0, round((shape.radius + grow) * scale)) if shape.radius else 0,
                )
