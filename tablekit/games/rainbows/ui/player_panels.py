"""Each player's panel, which fills in with rainbow, sun and rain."""

from collections.abc import Collection

from tablekit.decks.rainbows.icons import icon, outlines
from tablekit.decks.rainbows.specs import COLOURS, FOG, RAIN, SUN
from tablekit.games.rainbows.rules.state import PARTS, Combo, State
from tablekit.games.rainbows.ui import pictures
from tablekit.ui import stage
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Polygon, Rect, Shape, Text, points
from tablekit.ui.motifs import arc, rainbow, star
from tablekit.ui.palette import GOLD, HUES, INK, PANEL, mix

TOP, HEIGHT = 4, 154
_GAP = 10
_RESTING = mix(pictures.SKY, PANEL, 0.27)
_GHOST = "#666c9e"
_RADIUS, _BAND = 100, 9


def player_panels(state: State, begun: Collection[str], growth: float) -> Drawing:
    """`begun` is the kinds of the unfinished combos; `growth` is how far a new Rainbow has swept."""
    width = (stage.WIDTH - 2 * stage.MARGIN + _GAP) / state.variant.players - _GAP
    shapes: list[Shape] = []
    for player in range(1, state.variant.players + 1):
        is_lit = player == (state.winner if state.is_over else state.player) and not state.is_closing
        panel = _panel(state, player, width, is_lit, begun if is_lit else (), growth if is_lit else 1)
        shapes.append(Group(panel, stage.MARGIN + (player - 1) * (width + _GAP) + width / 2, TOP))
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

    scale = 1.06 if is_wide else min(0.74, (half - 9) / _RADIUS)
    shapes.append(Group(_arch(shown, growth), 0, 134 if is_wide else 104, scale))
    if state.variant.has_core:
        x, y, size = (half - 42, 40, 1.45) if is_wide else (half - 27, 26, min(0.95, width / 150))
        shapes += [_weather(SUN, shown, -x, y, size), _weather(RAIN, shown, x, y, size)]
    if Combo.LEGEND in seat.combos:
        shapes.append(Group(pictures.combo_token(Combo.LEGEND), 0, 122 if is_wide else 93, 1.15 if is_wide else 0.8))

    foot = HEIGHT - 25
    shapes.append(Group(pictures.player_token(player), -half + (36 if is_wide else 25), foot, 1 if is_wide else 0.92))
    if seat.skips:
        y = 56
        shapes.append(Group(pictures.kind_token(FOG), 0, y, 1.4 if is_wide else 1.1))
        if seat.skips > 1:
            shapes += [Circle(26, y + 16, 13, INK), Text(str(seat.skips), 15, y + 5, 22, 22, 20, GOLD)]
    if player == state.winner:
        shapes += [star(0, 22, 21, INK), star(0, 22, 16, GOLD)]
    # The draw is unseen, so it is shown apart until the turn's first public move.
    is_undrawn = not state.is_over and state.holding(player) > seat.hand
    count = f"{seat.hand}+1" if is_undrawn and seat.fewest == seat.hand else hand_range(state, player)
    room = 40 if count.isdigit() else 52 if width > 140 else 46
    shapes.append(Group(pictures.BACK, half - 20 - room, foot, 0.48))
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
