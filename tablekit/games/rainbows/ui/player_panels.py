"""Each player's panel, which fills in with rainbow, sun and rain."""

from collections.abc import Collection, Sequence

from tablekit.decks.rainbows.icons import icon, outlines
from tablekit.decks.rainbows.specs import COLOURS, FOG, RAIN, SUN
from tablekit.games.rainbows.rules.state import PARTS, Combo, State
from tablekit.games.rainbows.ui import pictures
from tablekit.ui import stage
from tablekit.ui.drawing import ANY_SIZE, Circle, Drawing, Group, Line, Polygon, Rect, Shape, Text, points
from tablekit.ui.message import Words, msg
from tablekit.ui.motifs import arc, rainbow, star
from tablekit.ui.palette import BAD, CREAM, GOLD, HUES, INK, PANEL, mix

TOP, HEIGHT = 4, 154
_GAP, _LABEL_HEIGHT = 8, 30
_LIT_SHARE = 1.5  # of the others' width
_RESTING = mix(pictures.SKY, PANEL, 0.27)
_GHOST, _NAME_PLATE = "#666c9e", "#4338a0"
_RADIUS, _BAND = 100, 9


def player_panels(state: State, names: Sequence[str], begun: Collection[str], growth: float) -> Drawing:
    """`begun` is the kinds of the unfinished combos; `growth` is how far a new Rainbow has swept."""
    players = range(1, state.variant.players + 1)
    lit = None if state.is_closing else state.winner if state.is_over else state.player
    shares = [_LIT_SHARE if player == lit else 1 for player in players]
    unit, left = (stage.WIDTH - 2 * stage.MARGIN - _GAP * (len(players) - 1)) / sum(shares), float(stage.MARGIN)
    shapes: list[Shape] = []
    for player, share in zip(players, shares, strict=True):
        is_lit, width = player == lit, round(share * unit)
        panel = _panel(state, player, width, is_lit, begun if is_lit else (), growth if is_lit else 1)
        label = _label(state, player, "".join(names[player - 1 : player]), width, is_lit)
        shapes.append(Group((*panel, *label), left + width / 2, TOP))
        left += width + _GAP
    return tuple(shapes)


def close_to_winning(state: State, player: int) -> Words | None:
    """For a player who has only to empty their hand."""
    seat = state.seat(player)
    if state.is_over or not state.variant.needed <= seat.combos:
        return None
    return msg("{count} to go", count=hand_range(state, player) if seat.fewest < seat.hand else seat.hand)


def _label(state: State, player: int, name: str, width: float, is_lit: bool) -> Drawing:
    half, shapes = width / 2, list[Shape]()
    if not name:
        shapes.append(Group(pictures.player_token(player), -half + (36 if width > 300 else 24), HEIGHT - 25, 0.92))
    else:
        shapes.append(Rect(-half + 3, -3, width - 6, _LABEL_HEIGHT, GOLD if is_lit else _NAME_PLATE, 14))
        shapes.append(
            Text(name, -half + 9, -2, width - 18, _LABEL_HEIGHT - 2, 28, INK if is_lit else CREAM, least=ANY_SIZE)
        )
    if close := close_to_winning(state, player):
        wide = min(width - 8, 170)
        shapes.append(Rect(-wide / 2, 66, wide, 38, BAD, 19, INK, 2))
        shapes.append(Text(close, -wide / 2 + 6, 68, wide - 12, 34, 30, INK, least=ANY_SIZE))
    return tuple(shapes)


def held_between(state: State, player: int) -> tuple[int, int]:
    """With this turn's draw."""
    seat = state.seat(player)
    most = seat.hand if state.is_over else state.holding(player)
    return most - seat.hand + seat.fewest, most


def hand_range(state: State, player: int) -> str:
    fewest, most = held_between(state, player)
    return str(most) if fewest == most else f"{fewest}\N{EN DASH}{most}"


def _panel(state: State, player: int, width: float, is_lit: bool, begun: Collection[str], growth: float) -> Drawing:
    seat, half, is_wide = state.seat(player), width / 2, width > 300
    shown = {*begun, *(kind for combo in seat.combos for kind in PARTS[combo])}
    shapes: list[Shape] = [Rect(-half, 0, width, HEIGHT, _RESTING, 16)]
    if is_lit:
        pointer = Polygon(points((-14, HEIGHT), (14, HEIGHT), (0, HEIGHT + 12)), GOLD)
        shapes = [Rect(-half + 1, 1, width - 2, HEIGHT - 2, pictures.SKY, 16, GOLD, 6), pointer]

    scale = 1 if is_wide else min(0.74, (half - 9) / _RADIUS)
    shapes.append(Group(_arch(shown, growth), 0, 136 if is_wide else 108, scale))
    if state.variant.has_core:
        x, y, size = (half - 40, 58, 1.35) if is_wide else (half - min(27, width / 6), 45, min(0.85, width / 170))
        shapes += [_weather(SUN, shown, -x, y, size), _weather(RAIN, shown, x, y, size)]
    if Combo.LEGEND in seat.combos:
        shapes.append(Group(pictures.combo_token(Combo.LEGEND), 0, 122 if is_wide else 93, 1.15 if is_wide else 0.8))

    foot = HEIGHT - 25
    if seat.skips:
        y = 56
        shapes.append(Group(pictures.kind_token(FOG), 0, y, 1.4 if is_wide else 1.1))
        if seat.skips > 1:
            shapes += [Circle(26, y + 16, 13, INK), Text(str(seat.skips), 15, y + 5, 22, 22, 20, GOLD)]
    if player == state.winner:
        shapes += [star(0, 56, 26, INK), star(0, 56, 20, GOLD)]
    # The draw is unseen, so it is shown apart until the turn's first public move.
    is_undrawn = not state.is_over and state.holding(player) > seat.hand
    count = f"{seat.hand}+1" if is_undrawn and seat.fewest == seat.hand else hand_range(state, player)
    room = 36 if count.isdigit() else 52 if width > 140 else 44
    shapes += [Group(pictures.BACK, half - 20 - room, foot, 0.48)] * (width > 120)
    shapes.append(Text(count, half - 8 - room, foot - 17, room, 34, 32, INK))
    return tuple(shapes)


def _arch(shown: Collection[str], growth: float) -> Drawing:
    """A missing colour is drawn as a thin line, so that colour-blind players can tell too."""
    shapes: list[Shape] = []
    for index, hue in enumerate(HUES):
        radius = _RADIUS - index * _BAND
        if hue.id not in shown or growth < 1:
            shapes.append(Line(arc(0, 0, radius - _BAND / 2, 180, 360), _GHOST, 1.3))
        if hue.id in shown:
            end_deg = 180 + 180 * (growth if set(COLOURS) <= set(shown) else 1)
            shapes += rainbow(0, 0, radius, _BAND + 0.4, (hue.colour,), 180, end_deg)
    return tuple(shapes)


def _weather(kind: str, shown: Collection[str], x: float, y: float, scale: float) -> Group:
    return Group(icon(kind) if kind in shown else outlines(kind, _GHOST, 1.1), x, y, round(scale, 2))
