"""How to play, for a table that never has."""

from tablekit.engine.game import Lesson
from tablekit.games.ito.rules.state import Mode
from tablekit.games.ito.ui.pictures import back, face, hourglass, little_row, tile
from tablekit.ui.drawing import Circle, Drawing, Group, Rect, Text
from tablekit.ui.message import Message, msg
from tablekit.ui.motifs import arrow
from tablekit.ui.palette import CREAM, GOLD, INK


def _clue(x: float, number: int, clue: Message) -> Drawing:
    return (
        Group(face(number), x, 35, 1.7),
        Rect(x - 95, -90, 190, 56, CREAM, 20),
        Text(clue, x - 88, -88, 176, 52, 24, INK),
    )


_SECRET = Lesson(
    msg("Draw a secret number"),
    msg("The cards run from 1 to 100. Never say your number, and never show your card."),
    (Group(back(), -130, 0, 2.3, -8), Group(face(57), 0, 0, 2.6), Group(back(), 130, 0, 2.3, 8)),
)
_CLUES = Lesson(
    msg("Describe it with the topic"),
    msg("Say the topic is big animals. A low number gets a small animal, and a high number a huge one."),
    (*_clue(-220, 4, msg("An ant")), *_clue(0, 57, msg("A pony")), *_clue(220, 98, msg("A whale"))),
)
_LAY = Lesson(
    msg("Lay it face down"),
    msg("Low cards go near the zero tile, high ones far away. Put your crystal on yours. Talk, and move them about."),
    (
        Group(tile(""), -270, 0, 2.2),
        *(Group(back(hue), x, 0, 2.2) for x, hue in ((-160, "red"), (10, "blue"), (250, "green"))),
    ),
)
_REVEAL = Lesson(
    msg("Press “complete”, then turn them over"),
    msg("Start at the zero tile. A card below an earlier one is an out. With no outs, you all win."),
    little_row(10, 56, 40, 70, None, scale=2.2),
)
_OUTS = Lesson(
    msg("Turn them over, and count the outs"),
    msg("Start at the zero tile. A card that is lower than any card before it is an out."),
    little_row(10, 70, 40, 56, 85, scale=2.2),
)
_LEVELS = Lesson(
    msg("Keep the streak going"),
    msg("Each success adds a card to the next level. One out, and you start again."),
    (
        Group(little_row(None, None, scale=1.7), -210),
        arrow(-50, 0, 70, GOLD),
        Group(little_row(None, None, None, scale=1.7), 160),
    ),
)
_RACE = Lesson(
    msg("Two teams, one hourglass"),
    msg("Each team has its own row. When the first presses “complete”, the other has until the sand runs out."),
    (
        *(Group(tile(letter), -250, y, 1.4) for letter, y in (("A", -48), ("B", 48))),
        Group(little_row(None, None, None, None, scale=1.35), -70, -48),
        Group(little_row(None, None, scale=1.35), -137, 48),
        Group(hourglass(0.6), 210, 0, 3),
    ),
)
_PAIRS = Lesson(
    msg("A pair cancels an out"),
    msg("A card just one higher than the card before it makes a pair. The team with fewer outs left wins."),
    (*little_row(10, 55, 56, 40, 70, scale=2.2), Circle(-55, -66, 24, GOLD), Text("+1", -77, -86, 44, 40, 26, INK)),
)

KUMO = (_SECRET, _CLUES, _LAY, _REVEAL)
LEVEL_UP = (*KUMO, _LEVELS)
NIJI = (_SECRET, _CLUES, _LAY, _RACE, _OUTS, _PAIRS)

_SET_UP = Lesson(
    msg("Setting up"),
    msg(
        "Lay zero tile A at one end of the table. Everyone takes crystals of one colour. Shuffle the number cards, "
        "draw as many as the table says, and choose a topic. After a round, clear the cards away and draw again."
    ),
)
_TEAMS = Lesson(
    msg("Teams and scores"),
    msg(
        "Team A plays from zero tile A with button A, and team B from tile B with button B. The first half of the "
        "players are team A. A smaller team draws extra cards, so that the rows are equally long. A card not laid when "
        "the sand runs out is an out. The team that finished first turns its cards first. Equal scores are a draw."
    ),
)
SET_UP = {Mode.KUMO: (_SET_UP,), Mode.LEVEL_UP: (_SET_UP,), Mode.NIJI: (_SET_UP, _TEAMS)}
