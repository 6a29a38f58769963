"""The stage while people talk: the topic and its two ends, over the row so far."""

from collections.abc import Sequence
from dataclasses import replace

from tablekit.decks.ito.art import OATH_LINES
from tablekit.engine.topic import Topic
from tablekit.games.ito.ui import pictures
from tablekit.games.ito.ui.rows import RowPicture, line_count, rows_picture
from tablekit.ui import stage
from tablekit.ui.drawing import ANY_SIZE, Align, Colour, Drawing, Group, Rect, Shape, Text
from tablekit.ui.message import Words, in_second_language
from tablekit.ui.motifs import star
from tablekit.ui.palette import BAD, CREAM, GOLD, MUTED, PANEL
from tablekit.ui.stage import MARGIN, Space

_WIDTH = stage.WIDTH - 2 * MARGIN
_HOURGLASS_WIDTH = 250
_LOW, _HIGH = "#8fd0ff", GOLD


def talk(
    topic: Topic | None, rows: Sequence[RowPicture], headline: Words, hourglass: tuple[float, int] | None, space: Space
) -> Drawing:
    """`hourglass` holds the share of its time that is left, and the seconds."""
    if any(row.has_clues for row in rows):
        is_whole = all(place.is_filled for row in rows for place in row.places)
        rows = [replace(row, caption=None) if is_whole and not row.title else row for row in rows]
        rows_share = 0.45 if line_count(rows) == 1 else 0.6
    else:
        has_names = any(row.has_names for row in rows) and not space.is_large
        rows_share = (0.14 if space.is_large else 0.22 + 0.06 * has_names) if line_count(rows) == 1 else 0.33
    rows_height = round(space.height * (rows_share if topic or hourglass else 0.66))
    above = Rect(MARGIN, 0, _WIDTH - (_HOURGLASS_WIDTH if hourglass else 0), space.height - rows_height - 6)
    if topic:
        shapes = _topic(topic, above, space)
    else:
        shapes = (Text(headline, above.x, 0, above.width, above.height, space.zoomed(72), CREAM, least=ANY_SIZE),)
        rows = [row if row.title else replace(row, caption=None) for row in rows]
    if hourglass:
        shapes += _hourglass(*hourglass, replace(above, x=above.x + above.width, width=_HOURGLASS_WIDTH))
    return *shapes, *rows_picture(rows, Rect(MARGIN, space.height - rows_height, _WIDTH, rows_height))


def notice(words: Words, space: Space) -> Drawing:
    return (Text(words, MARGIN, 0, _WIDTH, space.height, space.zoomed(84), CREAM),)


def oath(title: Words, space: Space) -> Drawing:
    pitch = space.height / (len(OATH_LINES) + 1)
    shapes: list[Shape] = [Text(title, MARGIN, 0, _WIDTH, pitch - 6, 0.6 * pitch, GOLD)]
    shapes.append(Rect(MARGIN, pitch - 4, _WIDTH, space.height - pitch, PANEL, 18))
    for index, line in enumerate(OATH_LINES, start=1):
        y = index * pitch - 4
        shapes += [star(62, y + pitch / 2, 0.26 * pitch, GOLD), Text(line, 104, y, 664, pitch, 34, CREAM, "left")]
    return tuple(shapes)


def _topic(topic: Topic, box: Rect, space: Space) -> Drawing:
    ends_height = round(min(76, (0.3 if box.height > 200 else 0.26) * box.height)) * topic.has_ends
    title = replace(box, height=box.height - ends_height - 4)
    shapes = _in_each_language(topic.title, title, space.zoomed(86), CREAM, "centre", space)
    if not topic.has_ends:
        return shapes
    half, top, numeral = box.width / 2 - 5, box.height - ends_height, min(46, 0.8 * ends_height)
    low_width, high_width = 0.9 * numeral + 8, 1.75 * numeral + 16
    low = Rect(box.x + low_width, top + 2, half - low_width - 8, ends_height - 4)
    high = Rect(box.x + box.width - half + 8, top + 2, half - high_width - 8, ends_height - 4)
    return (
        *shapes,
        *(Rect(x, top, half, ends_height, PANEL, 16) for x in (box.x, box.x + box.width - half)),
        Text("1", box.x, top, low_width, ends_height, numeral, _LOW),
        *_in_each_language(topic.low, low, space.zoomed(42), CREAM, "left", space),
        *_in_each_language(topic.high, high, space.zoomed(42), CREAM, "right", space),
        Text("100", high.x + high.width, top, high_width, ends_height, numeral, _HIGH),
    )


def _in_each_language(words: Words, box: Rect, size: float, colour: Colour, align: Align, space: Space) -> Drawing:
    whole = Text(words, box.x, box.y, box.width, box.height, size, colour, align, ANY_SIZE)
    if not (other := in_second_language(words, space.languages)):
        return (whole,)
    first = replace(whole, height=0.53 * box.height)
    second = replace(whole, words=other, colour=MUTED)
    return first, replace(second, y=box.y + first.height, height=box.height - first.height - 2, size=0.8 * size)


def _hourglass(share: float, seconds: int, box: Rect) -> Drawing:
    scale = round(min(2.7, (box.height - 8) / 52), 2)
    glass = Group(pictures.hourglass(round(share, 2)), box.x + 10 + 20 * scale, box.height / 2, scale)
    left = glass.x + 20 * scale
    return glass, Text(str(seconds), left, 0, box.x + box.width - left, box.height, 118, BAD if seconds <= 10 else GOLD)
