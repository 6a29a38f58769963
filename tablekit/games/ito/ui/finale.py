"""The show after a round: a banner over the row, and the cards' slide into their true order."""

import math
from dataclasses import dataclass

from tablekit.games.ito.rules.highlights import Highlights, Moment, highlights
from tablekit.games.ito.rules.state import Phase, State
from tablekit.geometry import ease
from tablekit.ui import stage
from tablekit.ui.drawing import Drawing, Rect, Shape, Text
from tablekit.ui.message import Words, msg
from tablekit.ui.motifs import star
from tablekit.ui.palette import CREAM, GOLD, HUE_BY_ID, MUTED, PANEL, RAINBOW

# Players first need a look at the row as they laid it.
_SLIDE_AT_S, _SLIDE_S = 1.8, 1.3
_WAVE_AT_S, _WAVE_S, _HOP_S = 0.5, 1.6, 0.5
_CLOSE = HUE_BY_ID["orange"].colour


@dataclass(frozen=True)
class Finale:
    """How far the show has come."""

    highlights: Highlights
    title: Words | None
    age_s: float  # since the last card was called
    is_calm: bool

    @property
    def slid(self) -> float:
        """From 0, as the cards were laid, to 1, in their true order."""
        if self.is_calm:
            return float(self.age_s >= _SLIDE_AT_S)
        return ease((self.age_s - _SLIDE_AT_S) / _SLIDE_S)

    @property
    def is_moving(self) -> bool:
        return not self.is_calm and self.age_s < _SLIDE_AT_S + _SLIDE_S

    @property
    def order(self) -> Words | None:
        """Which order the cards are shown in, if there are two."""
        if not self.highlights.furthest:
            return None
        return msg("In their true order") if self.slid else msg("As you laid them")

    def hop(self, along: float) -> float:
        """How high a card is, from 0 to 1, in the wave that runs along a long row."""
        share = (self.age_s - _WAVE_AT_S - along * _WAVE_S) / _HOP_S
        is_hopping = self.highlights.moment is Moment.LONG_ROW and not self.is_calm and 0 < share < 1
        return math.sin(math.pi * share) if is_hopping else 0

    def banner(self, height: float) -> Drawing:
        moment, width = self.highlights.moment, stage.WIDTH - 2 * stage.MARGIN
        colour = _CLOSE if moment is Moment.MISSED_BY_ONE else GOLD if moment else CREAM
        shapes: list[Shape] = [Rect(stage.MARGIN, 0, width, height, PANEL, 14)]
        marks = {Moment.LONG_ROW: RAINBOW[::2], Moment.PERFECT: (GOLD, GOLD), Moment.MISSED_BY_ONE: (_CLOSE,)}
        for index, hue in enumerate(marks[moment] if moment else ()):
            inset = stage.MARGIN + 30 + 30 * index
            shapes += (star(x, height / 2, 18 - 2 * index, hue) for x in (inset, stage.WIDTH - inset))
        left = 150 if moment else stage.MARGIN + 14
        if self.title and self.order:
            shapes.append(Text(self.title, left, 2, stage.WIDTH - 2 * left, 35, 31, colour))
            shapes.append(Text(self.order, left, 36, stage.WIDTH - 2 * left, 24, 21, MUTED))
        elif words := self.title or self.order:
            shapes.append(Text(words, left, 3, stage.WIDTH - 2 * left, height - 6, 38 if moment else 32, colour))
        return tuple(shapes)


def finale_of(state: State, now_s: float, is_calm: bool) -> Finale | None:
    if state.phase is not Phase.OVER:
        return None
    told = highlights(state)
    title = told.moment_words or (state.topic.title if state.topic else None)
    return Finale(told, title, now_s - state.called_s, is_calm)
