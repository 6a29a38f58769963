"""All that a plug-in game imports. docs/api.md describes it, and later releases keep these names working."""

from tablekit.decks.plain import plain_deck
from tablekit.engine.event import Cue, Event, result
from tablekit.engine.game import Lesson, View
from tablekit.engine.looks import Emptied, Lift, Look, Pressed, Put
from tablekit.engine.match import Setup
from tablekit.engine.move import Move, one_of
from tablekit.engine.option import Option, switch
from tablekit.engine.zoned.definition import TableGame
from tablekit.engine.zoned.zones import Area, Pile, Row
from tablekit.errors import IllegalMoveError, MistakeError
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Circle, Drawing, Group, Rect, Text
from tablekit.ui.message import Messages, Words, listed, sentences
from tablekit.ui.palette import BAD, CREAM, GOLD, GOOD, INK, MUTED

__all__ = [
    "BAD",
    "CREAM",
    "GOLD",
    "GOOD",
    "INK",
    "MUTED",
    "Area",
    "Button",
    "Circle",
    "Cue",
    "Drawing",
    "Emptied",
    "Event",
    "Group",
    "IllegalMoveError",
    "Lesson",
    "Lift",
    "Look",
    "Messages",
    "MistakeError",
    "Move",
    "Option",
    "Pile",
    "Pressed",
    "Put",
    "Rect",
    "Row",
    "Setup",
    "TableGame",
    "Text",
    "View",
    "Words",
    "listed",
    "one_of",
    "plain_deck",
    "result",
    "sentences",
    "switch",
]
