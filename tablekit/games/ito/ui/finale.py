"""The closing picture of a round: the verdict, who was out of place, and the cards' slide into their true order."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.highlights import Highlights, Moment, highlights
from tablekit.games.ito.rules.rules import is_cheerful
from tablekit.games.ito.rules.state import Mode, Phase, State
from tablekit.games.ito.ui.rows import RowPicture, rows_picture
from tablekit.geometry import ease
from tablekit.ui import stage
from tablekit.ui.drawing import ANY_SIZE, Drawing, Group, Rect, Shape, Text
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.motifs import rainbow, star
from tablekit.ui.palette import CREAM, GOLD, MUTED, RAINBOW
from tablekit.ui.stage import MARGIN, Space

VERDICT_AT_S = 1.5  # the last number has the stage until then
# Players first need a look at the row as they laid it.
_SLIDE_AT_S, _SLIDE_S = 3.0, 1.3
_SWEEP_S, _SWEEP_STEPS = 0.9, 12


@dataclass(frozen=True)
class Finale:
    """How far the show has come."""

    state: State
    highlights: Highlights
    age_s: float  # since the verdict was due
    is_calm: bool

    @property
    def slid(self) -> float:
        """From 0, as the cards were laid, to 1, in their true order."""
        if self.is_calm:
            return float(self.age_s >= _SLIDE_AT_S)
        return ease((self.age_s - _SLIDE_AT_S) / _SLIDE_S)

    @property
    def is_moving(self) -> bool:
        return not self.is_calm and self.age_s < max(_SLIDE_AT_S + _SLIDE_S, stage.CONFETTI_S)

    @property
    def order(self) -> Words | None:
        """Which order the cards are shown in, if there are two."""
        if not self.highlights.furthest:
            return None
        return msg("In their true order") if self.slid else msg("As you laid them")

    def picture(self, rows: Sequence[RowPicture], space: Space) -> Drawing:
        state, width = self.state, stage.WIDTH - 2 * MARGIN
        tall, is_cheered = round(space.height * 0.23), is_cheerful(state)
        inset = 1.9 * tall if is_cheered and state.mode is Mode.NIJI else tall if self.highlights.moment else 0
        topic = state.topic.title if state.topic else None
        below = sentences(self.highlights.moment_words, self.order) if self.order or self.highlights.moment else topic
        verdict = words.outcome(state), MARGIN + inset, 0, width - 2 * inset, tall, space.zoomed(68)
        top = tall * 1.42
        shapes: list[Shape] = [
            *self._ornaments(tall),
            Text(*verdict, GOLD if is_cheered else CREAM, least=ANY_SIZE),
            Text(below or "", MARGIN, tall, width, 0.38 * tall, 0.36 * tall, MUTED, least=ANY_SIZE),
            *rows_picture(rows, Rect(MARGIN, top, width, space.height - top), self.slid),
        ]
        return (*shapes, *(stage.confetti(self.age_s, space.height) if is_cheered and not self.is_calm else ()))

    def _ornaments(self, tall: float) -> Drawing:
        art: Drawing = ()
        if self.state.mode is Mode.NIJI:
            swept = 1 if self.is_calm else max(1, round(ease(self.age_s / _SWEEP_S) * _SWEEP_STEPS)) / _SWEEP_STEPS
            art = rainbow(0.95 * tall, tall, 0.92 * tall, 0.085 * tall, end_deg=180 + 180 * swept)
        elif moment := self.highlights.moment:
            hues = {Moment.LONG_ROW: RAINBOW[::3], Moment.PERFECT: (GOLD, GOLD), Moment.MISSED_BY_ONE: RAINBOW[1:2]}
            places = ((0.36, 0.45, 0.3), (0.8, 0.75, 0.17), (0.76, 0.2, 0.13))
            art = tuple(
                star(x * tall, y * tall, size * tall, hue)
                for (x, y, size), hue in zip(places, hues[moment], strict=False)
            )
        wide = tall * (1.9 if self.state.mode is Mode.NIJI else 1)
        return (Group(art, MARGIN), Group(art, stage.WIDTH - MARGIN - wide)) if art else ()


def finale_of(state: State, now_s: float, is_calm: bool) -> Finale | None:
    if state.phase is not Phase.OVER:
        return None
    return Finale(state, highlights(state), now_s - state.called_s - VERDICT_AT_S, is_calm)
