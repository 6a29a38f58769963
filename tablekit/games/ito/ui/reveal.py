"""The stage as the cards are turned: each number lands on a thread from 1 to 100."""

import math
from dataclasses import dataclass
from functools import lru_cache

from tablekit.decks.ito.specs import HIGHEST
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.owners import Owner
from tablekit.games.ito.rules.scoring import Verdict
from tablekit.geometry import clamp
from tablekit.ui import stage
from tablekit.ui.drawing import ANY_SIZE, Circle, Drawing, Group, Line, Shape, Text, points
from tablekit.ui.message import Words, msg, plural
from tablekit.ui.palette import BAD, CREAM, GOLD, GOOD, MUTED, RAINBOW, RULE
from tablekit.ui.stage import MARGIN, Space

LANDS_S, SNAPS_S = 0.45, 0.9
SNAPPED_SKY = "#5c0f24"
_LEFT, _RIGHT = 52, stage.WIDTH - 80
_SNAP_STEPS = 10  # each is drawn once and kept
_LABEL_WIDTH = 34


@dataclass(frozen=True)
class Call:
    """The latest card of a row that is being turned, with those before it."""

    verdicts: tuple[Verdict, ...]
    to_come: int
    age_s: float  # infinite where nothing may move
    heading: Words  # whose the card is, or else the topic
    next_owner: Owner | None
    prompt: Words  # for a row with no card turned
    is_lost: bool  # an earlier card has lost the round

    @property
    def is_out(self) -> bool:
        return bool(self.verdicts) and self.verdicts[-1].is_out

    @property
    def is_moving(self) -> bool:
        return self.age_s < (SNAPS_S if self.is_out else LANDS_S)

    @property
    def highest(self) -> int:
        return max((verdict.number for verdict in self.verdicts), default=0)

    @property
    def outlook(self) -> list[Words]:
        """How many cards are to come, and how much room they have."""
        if not self.to_come:
            return []
        to_come = plural("{n} card to come", "{n} cards to come", self.to_come)
        if self.is_lost or not self.verdicts:
            return [to_come]
        room = plural("{n} number left", "{n} numbers left", HIGHEST - self.highest)
        return [to_come, room if HIGHEST - self.highest >= self.to_come else msg("No room left!")]

    @property
    def next_words(self) -> Words | None:
        return msg("Next: {name}", name=self.next_owner.name) if self.next_owner and self.verdicts else None


def reveal(call: Call, space: Space) -> Drawing:
    heading_height, thread_height = (round(space.height * share) for share in (0.14, 0.15))
    if space.is_large:
        heading_height, thread_height = heading_height - 6, thread_height - 6
    room = space.height - heading_height - thread_height
    # A numeral's ink is three quarters of its size.
    size = round(min(space.zoomed(290), room / 0.75))
    number = str(call.verdicts[-1].number) if call.verdicts else "?"
    side = min(220, (stage.WIDTH - size * (0.62, 1.24, 1.72)[len(number) - 1]) / 2 - MARGIN - 6)
    colour = BAD if call.is_out else CREAM if call.verdicts else MUTED
    numeral = (Text(number, -stage.WIDTH / 2, -size / 2, stage.WIDTH, size, size, colour),)
    width = stage.WIDTH - 2 * MARGIN
    return (
        *_thread(call, space.height - 0.62 * thread_height, thread_height),
        Group(
            numeral, stage.WIDTH / 2 + _shake(call), heading_height + room / 2 + 4 - 46 * _bounce(call.age_s / LANDS_S)
        ),
        Text(call.heading, MARGIN, 0, width, heading_height, 0.84 * heading_height, GOLD, least=ANY_SIZE),
        *_column(_judgement(call), MARGIN, heading_height, side, room),
        *_column(_what_follows(call), stage.WIDTH - MARGIN - side, heading_height, side, room),
    )


def _judgement(call: Call) -> list[tuple[Words, float, str]]:
    """Each with its size and colour."""
    if not call.verdicts:
        return [(call.prompt, 40, CREAM)]
    verdict = call.verdicts[-1]
    pair = [(msg("A pair!"), 44, GOLD)] * verdict.pairs
    if verdict.is_out:
        return [(msg("Out!"), 80, CREAM), (words.below(verdict), 32, CREAM), *pair]
    return [*pair] or ([] if call.is_lost else [(msg("In order!"), 48, GOOD)])


def _what_follows(call: Call) -> list[tuple[Words, float, str]]:
    return [
        *zip(call.outlook, (28, 28), (MUTED, CREAM), strict=False),
        *[(call.next_words or "", 30, GOLD)] * bool(call.next_words),
    ]


def _column(lines: list[tuple[Words, float, str]], x: float, top: float, width: float, height: float) -> Drawing:
    pitch = min(height / max(1, len(lines)), 170 if len(lines) == 1 else 86)
    top += (height - pitch * len(lines)) / 2
    return tuple(
        Text(text, x, top + place * pitch + 4, width, pitch - 8, size, colour, least=ANY_SIZE)
        for place, (text, size, colour) in enumerate(lines)
    )


def _bounce(share: float) -> float:
    """From 1 to 0, with one small rebound."""
    share = clamp(share)
    return 1 - (share / 0.6) ** 2 if share < 0.6 else 0.16 * math.sin(math.pi * (share - 0.6) / 0.4)


def _shake(call: Call) -> float:
    share = clamp(call.age_s / SNAPS_S)
    return round(16 * (1 - share) * math.sin(7 * math.tau * share)) if call.is_out else 0


def _x_of(number: float) -> float:
    return _LEFT + (_RIGHT - _LEFT) * (number - 1) / (HIGHEST - 1)


def _thread(call: Call, y: float, height: float) -> Drawing:
    size = min(26, 0.6 * height)
    shapes: list[Shape] = [
        Text("1", MARGIN, y - size / 2, _LEFT - MARGIN - 12, size, size, MUTED),
        Text(str(HIGHEST), _RIGHT + 12, y - size / 2, stage.WIDTH - MARGIN - _RIGHT - 10, size, size, MUTED),
    ]
    if call.is_out:
        fallen = round(clamp(call.age_s / SNAPS_S) ** 0.5 * _SNAP_STEPS) / _SNAP_STEPS
        return (*shapes, Group(_snapped(call.verdicts[-1].number, fallen, 0.58 * height), 0, y, is_loose=True))
    shapes.append(Group(_room_left(call.highest), 0, y))
    labelled: list[float] = []
    for age, verdict in enumerate(reversed(call.verdicts)):
        x, colour = _x_of(verdict.number), BAD if verdict.is_out else CREAM if age else GOLD
        lift = 0 if age else 70 * _bounce(call.age_s / LANDS_S)
        shapes.append(Group((Circle(0, 0, 7 if age else 12, colour),), x, y - lift))
        if age and all(abs(x - other) >= _LABEL_WIDTH for other in labelled):
            labelled.append(x)
            shapes.append(Text(str(verdict.number), x - 20, y + 9, 40, 0.42 * height, 0.42 * height, colour))
    return tuple(shapes)


@lru_cache(maxsize=8)
def _room_left(highest: int) -> Drawing:
    """The numbers that are used up are a thin line, and the rest a rainbow."""
    start, step = _x_of(max(1, highest)), (_RIGHT - _LEFT) / len(RAINBOW)
    bands = ((max(start, _LEFT + n * step), _LEFT + (n + 1) * step, hue) for n, hue in enumerate(RAINBOW))
    used = Line(points((_LEFT, 0), (_RIGHT, 0)), RULE, 3)
    return used, *(Line(points((left, 0), (right, 0)), hue, 12) for left, right, hue in bands if left < right)


@lru_cache(maxsize=2 * _SNAP_STEPS)
def _snapped(number: int, fallen: float, drop: float) -> Drawing:
    """Both ends fall away from the break. Only they change, so the rest is drawn once."""
    at, shapes = clamp(_x_of(number), _LEFT + 40, _RIGHT - 40), list[Shape]()
    for end in (_LEFT, _RIGHT):
        way, length = math.copysign(1, end - at), min(130, abs(end - at))
        bend, tip = at + way * length, at + way * (4 + 26 * fallen)
        curve = points(*((bend + (tip - bend) * n / 8, drop * fallen * (n / 8) ** 2.5) for n in range(9)))
        x, y = curve[-1]
        frays = (Line(points((x, y), (x - way * 13, y + rise)), BAD, 2.5) for rise in (-9, -2, 4))
        shapes += [Line(points((end, 0), (bend, 0)), BAD, 7), Line(curve, BAD, 7), *frays]
    return tuple(shapes)
