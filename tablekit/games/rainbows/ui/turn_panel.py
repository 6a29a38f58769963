"""The panel under the players': what may be done now, in pictures, and the two piles."""

from collections.abc import Sequence

from tablekit.decks.rainbows.names import MEANINGS
from tablekit.decks.rainbows.specs import BLOCK, KIND
from tablekit.games.rainbows.rules.state import Action, Combo, State
from tablekit.games.rainbows.ui import pictures
from tablekit.ui import stage
from tablekit.ui.drawing import Circle, Drawing, Group, Rect, Shape, Text
from tablekit.ui.message import Words, msg
from tablekit.ui.motifs import arrow, cross, tick
from tablekit.ui.palette import BAD, CREAM, GOLD, GOOD, INK, MUTED, PANEL

_TOP, _HEIGHT = 174, 86
_MIDDLE = _TOP + _HEIGHT / 2
_LEFT, _WIDTH = stage.MARGIN, 566
_BACKGROUND = Rect(_LEFT, _TOP, _WIDTH, _HEIGHT, PANEL, 14)
_MOST_SHOWN = 11


def piles(state: State) -> Drawing:
    left = _LEFT + _WIDTH + 10
    shapes: list[Shape] = [
        Rect(left, _TOP, stage.WIDTH - stage.MARGIN - left, _HEIGHT, PANEL, 14),
        Group(pictures.BACK, left + 32, _MIDDLE, 1.05),
        Text(f"{max(0, state.stock)}{'' if state.is_stock_known else '+'}", left + 56, _MIDDLE - 16, 46, 32, 26, CREAM),
        Group(pictures.face(KIND[state.pile[-1]]) if state.pile else pictures.NO_CARD, left + 140, _MIDDLE, 1.3),
    ]
    if state.is_frozen:
        shapes.append(Group(pictures.snowflake(), left + 170, _MIDDLE + 22, 0.95))
    return tuple(shapes)


def steps(state: State) -> Drawing:
    """Draw, play, discard. The step that is due is lit, and one that is done is ticked."""
    can_take = bool(state.pile) and not state.is_frozen
    draw: Drawing = (Group(pictures.BACK),)
    if can_take:
        draw = (Group(pictures.BACK, -11, 0, 0.9, -8), Group(pictures.face(KIND[state.pile[-1]]), 11, 0, 0.9, 8))
    shown = (
        (msg("Draw or take") if can_take else msg("Draw"), draw),
        (msg("Play"), (Group(pictures.combo_token(Combo.RAINBOW), scale=1.4),)),
        (msg("Discard"), (Group(pictures.PILE_TOKEN, scale=1.4),)),
    )
    due = 2 if state.has_discarded or (state.action and not state.is_pending) else int(state.has_drawn)
    due = len(shown) if state.is_closing else due
    width = (_WIDTH - 2 * 22) / 3
    shapes: list[Shape] = []
    for index, (label, picture) in enumerate(shown):
        x = _LEFT + index * (width + 22)
        is_due = index == due
        shapes += [
            Rect(x + 2, _TOP + 2, width - 4, _HEIGHT - 4, PANEL, 14, GOLD if is_due else PANEL, 4),
            Group(picture, x + 42, _MIDDLE),
            Text(label, x + 78, _TOP + 10, width - 86, _HEIGHT - 20, 23, CREAM if is_due else MUTED),
        ]
        if index < due:
            shapes += [Circle(x + 64, _TOP + 66, 13, GOOD), tick(x + 64, _TOP + 66, 18, INK)]
        if index:
            shapes.append(arrow(x - 11, _MIDDLE, 16, MUTED))
    return tuple(shapes)


def action(played: Action) -> Drawing:
    shapes: list[Shape] = [_BACKGROUND, Group(pictures.face(played.kind), _LEFT + 40, _MIDDLE, 1.3)]
    blocks = min(4, len(played.blockers))
    shapes += (Group(pictures.face(BLOCK), _LEFT + 96 + 24 * n, _MIDDLE, 1.15, 6) for n in range(blocks))
    if played.is_blocked:
        shapes += [Circle(_LEFT + 24, _TOP + 66, 15, BAD), *cross(_LEFT + 24, _TOP + 66, 20, INK)]
    return (*shapes, _beside(82 + (28 + 24 * blocks if blocks else 0), effect(played)))


def effect(played: Action) -> Words:
    return msg("Blocked! It does nothing.") if played.is_blocked else MEANINGS[played.kind]


def row(kinds: Sequence[str]) -> Drawing:
    shown = kinds[:_MOST_SHOWN]
    return _BACKGROUND, Group(pictures.fan(*shown, scale=1.15), _LEFT + _WIDTH / 2, _MIDDLE)


def note(picture: Drawing, words: Words) -> Drawing:
    return _BACKGROUND, Group(picture, _LEFT + 50, _MIDDLE, 1.2), _beside(100, words)


def _beside(inset: float, words: Words) -> Text:
    return Text(words, _LEFT + inset, _TOP + 6, _WIDTH - inset - 12, _HEIGHT - 12, 25, CREAM, "left")
