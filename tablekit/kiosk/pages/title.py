"""The title: the marked game between its neighbours."""

from collections.abc import Sequence

from tablekit.engine.game import Game
from tablekit.kiosk.activities.qr_code import JOIN, code_picture
from tablekit.kiosk.flow.title import JOIN_CODE, NO_GAMES, OTHER_LANGUAGE
from tablekit.ui import page
from tablekit.ui.drawing import Circle, Drawing, Group, Rect, Shape, Text
from tablekit.ui.motifs import cloud, rainbow
from tablekit.ui.page import Spot
from tablekit.ui.palette import CREAM, GOLD, PANEL, RULE

_MIDDLE = page.WIDTH / 2
_LOGO: Drawing = (
    *rainbow(-112, 20, 50, 4.6),
    *cloud(-146, 17, 40, CREAM),
    *cloud(-78, 17, 40, CREAM),
    Text("tablekit", -44, -32, 230, 64, 58, CREAM, "left"),
)


def join_corner(address: str | None) -> tuple[Drawing, tuple[Spot, ...]]:
    """The code, or until there is one, a place to ask for it."""
    if address:
        area = Rect(688, 34, 96, 96)
        shapes = (*code_picture(address, area.x, area.y, area.width), Text(JOIN, 590, 48, 92, 68, 22, CREAM, "right"))
        return shapes, (Spot(area, JOIN_CODE),)
    pill = Rect(624, 38, 160, 52, PANEL, 26)
    return (pill, Text(JOIN, 638, 41, 132, 46, 24, CREAM)), (Spot(pill, JOIN_CODE),)


def title_body(games: Sequence[Game], marked: int, is_compact: bool, language: str) -> tuple[Drawing, tuple[Spot, ...]]:
    pill = Rect(16, 38, 140, 52, PANEL, 26)
    shapes: list[Shape] = [Group(_LOGO, _MIDDLE - 6, 68), pill, Text(language, 26, 42, 120, 44, 28, CREAM)]
    if not games:
        shapes.append(Text(NO_GAMES, 80, 140, page.WIDTH - 160, 160, 44, CREAM))
    spots = [Spot(pill, OTHER_LANGUAGE)]
    for step in (0, 1, -1)[: len(games)]:
        index = (marked + step) % len(games)
        scale = 0.7 if step else 0.93 if is_compact else 1
        x, y, width, height = _MIDDLE + step * 276, 220 if is_compact else 232, 300 * scale, 228 * scale
        shapes.append(Group(_poster(games[index], is_marked=not step), x, y, scale))
        spots.append(Spot(Rect(x - width / 2, y - height / 2, width, height), index))
    for index in range(len(games)):
        x = _MIDDLE + (index - (len(games) - 1) / 2) * 20
        shapes.append(Circle(x, 339 if is_compact else 361, 5, GOLD if index == marked else RULE))
    return tuple(shapes), tuple(spots)


def _poster(game: Game, is_marked: bool) -> Drawing:
    return (
        Rect(-150, -114, 300, 228, PANEL, 24, stroke=GOLD if is_marked else None, stroke_width=4),
        Group(game.badge, 0, -26, 1.2),
        Text(game.name, -138, 56, 276, 48, 38, GOLD if is_marked else CREAM),
    )
