"""What every page has: the header, the line of advice, and the labels of the four buttons."""

from collections.abc import Mapping
from itertools import takewhile

from tablekit.ui import page
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import ANY_SIZE, Circle, Drawing, Line, Polygon, Rect, Shape, Text, points
from tablekit.ui.message import Words
from tablekit.ui.page import Spot
from tablekit.ui.palette import BAD, CREAM, GOLD, GOOD, INK, MUTED, PANEL, RAINBOW

MARGIN = 16
STAGE_TOP = 104
BODY_BOTTOM = 416
_BAR_TOP, _BAR_HEIGHT = 426, 48
_BUTTON_COLOURS = {Button.A: GOOD, Button.B: "#7cc4ff", Button.HOURGLASS: GOLD, Button.BACK: BAD}
_UNLIT = "#8f8ab8"
_BUTTON_ORDER = (Button.BACK, Button.HOURGLASS, Button.B, Button.A)
_BAND = page.WIDTH / len(RAINBOW)
STRIPE: Drawing = tuple(Rect(index * _BAND, 0, _BAND + 1, 5, colour) for index, colour in enumerate(RAINBOW))


def header(caption: Words | None, headline: Words | None, rig: Words, width: float = page.WIDTH) -> Drawing:
    shapes: list[Shape] = [*STRIPE, Text(rig, width - MARGIN - 210, 11, 210, 22, 16, MUTED, "right")]
    if caption:
        shapes.append(Text(caption, MARGIN, 10, width - 2 * MARGIN - 216, 24, 21, MUTED, "left"))
    if headline:
        shapes.append(Text(headline, MARGIN, 38, width - 2 * MARGIN, 60, 46, CREAM, "left", ANY_SIZE))
    return tuple(shapes)


def advice_box(is_large: bool) -> Rect:
    height = 68 if is_large else 48
    return Rect(MARGIN, BODY_BOTTOM + 2 - height, page.WIDTH - 2 * MARGIN, height)


def advice(trouble: Words | None, hint: Words | None, is_large: bool, box: Rect | None = None) -> Drawing:
    box, size = box or advice_box(is_large), 36 if is_large else 27
    middle = box.y + box.height / 2
    if trouble:
        return (
            Rect(box.x, box.y, box.width, box.height, GOLD, 14),
            Circle(box.x + 26, middle, min(16, box.height / 2 - 2), INK),
            Text("!", box.x + 14, middle - 14, 24, 28, 26, GOLD),
            Text(trouble, box.x + 52, box.y + 2, box.width - 64, box.height - 4, size, INK, "left", ANY_SIZE),
        )
    return (Text(hint, box.x, box.y, box.width, box.height, size, MUTED, least=ANY_SIZE),) if hint else ()


def button_bar(
    labels: Mapping[Button, Words], back_note: Words | None, is_large: bool
) -> tuple[Drawing, tuple[Spot, ...]]:
    width = (page.WIDTH - 2 * MARGIN + 8) / len(_BUTTON_ORDER)
    shapes: list[Shape] = []
    spots = []
    for index, button in enumerate(_BUTTON_ORDER):
        label, note = labels.get(button), back_note if button is Button.BACK else None
        is_live = bool(label or note)
        area = Rect(MARGIN + index * width, _BAR_TOP, width - 8, _BAR_HEIGHT, PANEL if is_live else None, 24)
        x, y = area.x + 25, area.y + _BAR_HEIGHT / 2
        shapes += [area, Circle(x, y, 18, _BUTTON_COLOURS[button] if is_live else _UNLIT), _symbol(button, x, y)]
        left, room = area.x + 50, area.width - 60
        if label:
            shapes.append(
                Text(label, left, area.y + 2, room, 28 if note else 44, 30 if is_large else 25, CREAM, "left")
            )
        if note:
            shapes.append(Text(note, left, area.y + (28 if label else 15), room, 17, 16, MUTED, "left"))
        spots.append(Spot(area, button))
    return tuple(shapes), tuple(spots)


def without_button_bar(drawing: Drawing) -> Drawing:
    """The bar is the last thing on a page."""
    return tuple(takewhile(lambda shape: not (isinstance(shape, Rect) and shape.y == _BAR_TOP), drawing))


def _symbol(button: Button, x: float, y: float) -> Shape:
    if button is Button.HOURGLASS:
        outline = ((-8, -10), (8, -10), (1.5, 0), (8, 10), (-8, 10), (-1.5, 0))
        return Polygon(points(*((x + dx, y + dy) for dx, dy in outline)), INK)
    if button is Button.BACK:
        return Line(points((x + 3, y - 8), (x - 5, y), (x + 3, y + 8)), INK, 4.5)
    return Text(button.value.upper(), x - 14, y - 14, 28, 28, 24, INK)
