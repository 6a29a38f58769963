"""The tiles, topic cards and crystals, which all editions share. Each has its origin at its centre, in millimetres."""

import math
from collections.abc import Sequence

from tablekit.decks.ito import specs, topics
from tablekit.engine.topic import Topic
from tablekit.geometry import Point
from tablekit.table.code_art import target
from tablekit.ui.drawing import Circle, Colour, Drawing, Line, Rect, Shape, Text, points
from tablekit.ui.message import Message, Words, msg
from tablekit.ui.motifs import arrow, cloud, emblem, rainbow, star
from tablekit.ui.palette import INK, RAINBOW, WHITE, Hue, mix

OATH_TITLE = msg("Our promise")
OATH_LINES = (
    msg("We will not say our numbers, nor hint with sums."),
    msg("We will not show our cards."),
    msg("We will listen, argue kindly, and laugh at the end."),
)
UNOFFICIAL = msg("An unofficial tablekit card")
_TOPIC_TOP, _TOPIC_PITCH = -41, 7.1


def thread(left: float, right: float, y: float, swing: float, width: float, waves: float = 1.5) -> Drawing:
    """A wavy thread in the rainbow's colours: "ito" is Japanese for thread."""

    def at(share: float) -> Point:
        return Point(left + (right - left) * share, y + swing * math.sin(share * waves * 2 * math.pi))

    return tuple(
        Line(tuple(at((index + step / 8) / len(RAINBOW)) for step in range(9)), colour, width)
        for index, colour in enumerate(RAINBOW)
    )


def tile_arrow(colour: Colour) -> Drawing:
    return (arrow(23.7, 0, 9, colour),)


def zero_tile(team: str) -> Drawing:
    return (
        *thread(-26, 13, -27.2, 1, 1.2, waves=3),
        Rect(18, -28.5, 11, 57, INK, radius=2.5),
        Text("0", 18, -25, 11, 16, 15, WHITE),
        *tile_arrow(RAINBOW[2]),
        Text(team.upper(), 18, 12, 11, 12, 9, WHITE),
        Text(msg("The row starts at the arrow"), -28, 24.8, 43, 4.4, 2.9, INK),
        target(specs.ZERO[team]),
    )


def scale_words(low: Words, high: Words) -> Message:
    return msg("1 = {low},  100 = {high}", low=low, high=high)


def topic_card(number: int) -> Drawing:
    shapes: list[Shape] = []
    for index, topic in enumerate(topics.on_card(number)):
        y = _TOPIC_TOP + index * _TOPIC_PITCH
        shapes += [
            Rect(-28.5, y, 57, 6.7, mix(RAINBOW[index], WHITE, 0.84), radius=1.5),
            Text(topic.title, -27, y + 0.3, 54, 3.6, 3.2, INK, "left"),
            Text(scale_words(topic.low, topic.high), -27, y + 3.7, 54, 2.6, 2.3, INK, "left"),
        ]
    return (
        *shapes,
        *rainbow(-19.5, 16, 8, 0.8),
        Text(msg("Topics"), -28.5, 17.5, 18, 5, 4, INK),
        Text(str(number), -28.5, 22.5, 18, 9, 9, INK),
        Text(msg("Show me to the camera"), -28.5, 33, 18, 7, 2.5, INK),
        target(specs.TOPICS[number]),
    )


def oath_card() -> Drawing:
    shapes: list[Shape] = [Rect(-28.5, -41, 57, 42, INK, radius=2.5), Text(OATH_TITLE, -27, -40, 54, 9, 6, RAINBOW[2])]
    for index, line in enumerate(OATH_LINES):
        y = -30.5 + index * 10
        shapes += [star(-24.5, y + 4.5, 2, RAINBOW[2]), Text(line, -21, y, 48, 9, 3.3, WHITE, "left")]
    return (
        *shapes,
        *rainbow(-19.5, 20, 8, 0.8),
        *cloud(-24.5, 20, 7, "#d9d6f2"),
        *cloud(-14.5, 20, 7, "#d9d6f2"),
        Text(msg("Show me to the camera"), -28.5, 27, 18, 10, 2.8, INK),
        target(specs.OATH),
    )


def topic_back() -> Drawing:
    return (
        Rect(-28.5, -41, 57, 82, INK, radius=2.5),
        *rainbow(0, 0, 22, 1.9),
        *cloud(-15.5, 0, 17, WHITE),
        *cloud(15.5, 0, 17, WHITE),
        Text(msg("What shall we talk about?"), -24, 9, 48, 16, 5.5, WHITE),
        Text(UNOFFICIAL, -26, 34, 52, 4, 2.3, mix(INK, WHITE, 0.7)),
    )


def crystal_token(hue: Hue) -> Drawing:
    # The emblem is a darker shade of the token, so that the camera sees one hue.
    return (Rect(-8, -8, 16, 16, hue.colour), emblem(hue.shape, 0, 0, 2.6, mix(hue.colour, "#000000", 0.4)))


def topic_frame() -> Drawing:
    """A place for the topic card, and a spot for a crystal that leads to each of its six topics."""
    shapes: list[Shape] = [
        Rect(-53, -58, 106, 116, INK, radius=4),
        Text(msg("Our topic"), -16.5, -56.5, 65, 10, 7.5, WHITE),
        *thread(-45, 45, 51.5, 2, 1.6, waves=3),
        *rainbow(-34.5, 32, 13, 1.2),
        *cloud(-43.5, 32, 11, WHITE),
        *cloud(-25.5, 32, 11, WHITE),
    ]
    for index in range(topics.PER_CARD):
        # A crystal is taller than a topic, so the spots take turns in two columns.
        x, y = -43.5 if index % 2 else -28, _TOPIC_TOP + (index + 0.5) * _TOPIC_PITCH - 0.2
        shapes += [Line(points((x, y), (-16.5, y)), RAINBOW[index], 0.9), Circle(x, y, 6, RAINBOW[index])]
    advice = msg("Lay the topic card here, and a spare crystal beside the topic you chose")
    return *shapes, Rect(-16.5, -45, 65, 90, WHITE, radius=2), Text(advice, -11, -15, 54, 30, 4.5, INK)


def plain_topic_card(pack: Sequence[Topic]) -> Drawing:
    """Up to six of a café's own topics. With no code, there is room for longer ones."""
    shapes: list[Shape] = []
    for index, topic in enumerate(pack):
        y = _TOPIC_TOP + index * 13.75
        shapes.append(Rect(-28.5, y, 57, 13.2, mix(RAINBOW[index], WHITE, 0.84), radius=1.5))
        if not topic.has_ends:
            shapes.append(Text(topic.title, -27, y + 0.6, 54, 12, 4, INK, "left"))
            continue
        shapes += [
            Text(topic.title, -27, y + 0.6, 54, 7, 4, INK, "left"),
            # The two ends are separate texts, since their font may lack the dot that usually joins them.
            Text("1", -27, y + 7.6, 2, 5.1, 3, RAINBOW[5], "left"),
            Text(topic.low, -24.6, y + 7.6, 22, 5.1, 3, INK, "left"),
            Text("100", -1.6, y + 7.6, 6, 5.1, 3, RAINBOW[5], "left"),
            Text(topic.high, 4.6, y + 7.6, 23, 5.1, 3, INK, "left"),
        ]
    return tuple(shapes)
