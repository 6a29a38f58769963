"""How to play, for a table that never has. The pictures alone should get a child started."""

from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.art import TILE_NAMES
from tablekit.decks.rainbows.names import MEANINGS, NAMES
from tablekit.engine.game import Lesson
from tablekit.games.rainbows.ui.pictures import BACK, HAND, NO_CARD, face, fan, player_token, snowflake
from tablekit.ui.drawing import Drawing, Group, Rect, Text
from tablekit.ui.message import Message, msg, sentences
from tablekit.ui.motifs import arrow, rainbow
from tablekit.ui.palette import CREAM, GOLD, INK, WHITE


def _word(words: Message | str, x: float, size: float = 60) -> Text:
    return Text(words, x - 40, -35, 80, 70, size, GOLD)


def _tile(name: Message, y: float) -> Drawing:
    return Rect(-330, y - 40, 130, 80, WHITE, 8), Text(name, -324, y - 34, 88, 68, 22, INK), arrow(-218, y, 26, INK)


def _pair(first: str, second: str) -> Drawing:
    return Group(face(first), -110, 0, 2.8), _word("+", 0), Group(face(second), 110, 0, 2.8)


def _drawing(other: Drawing) -> Drawing:
    return (
        Group(BACK, -260, 0, 2.4),
        _word(msg("or"), -160, 36),
        Group(other, -50, 0, 2.4),
        arrow(85, 0, 70, GOLD),
        Group(HAND, 230, 0, 2.8),
    )


_TABLE = Lesson(
    msg("Shuffle and deal"),
    msg("Use one set for every two players. Deal 7 each, and turn one up by the Discard tile. The youngest starts."),
    (
        *_tile(TILE_NAMES[specs.PLAY_TILE.id], -50),
        *_tile(TILE_NAMES[specs.DISCARD_TILE.id], 50),
        Group(fan(specs.SUN, specs.RAIN, scale=1.5), -117, -50),
        Group(face("green"), -150, 50, 1.5),
        Group(BACK, 90, 50, 1.5),
        Group(HAND, 250, 0, 2.2),
    ),
)
_RACE_TABLE = Lesson(
    msg("Deal colours and Wilds"),
    msg("Use only those, one set for every two players. Deal 7 each, and turn one up. The youngest starts."),
    (
        Group(fan("red", "yellow", specs.WILD, "blue", scale=1.7), -190),
        Group(BACK, 30, 0, 1.7),
        arrow(115, 0, 56, GOLD),
        Group(HAND, 250, 0, 2.2),
    ),
)
_DRAW = Lesson(
    msg("First, get one card"),
    msg("Every turn starts with a new card: draw one, or take the top discard."),
    _drawing(face("blue")),
)
_RACE_DRAW = Lesson(
    msg("First, get one card"),
    msg("Draw, take the top discard, or take a card from another player, who then draws one."),
    _drawing((Group(HAND, 0, -3, 0.8), Group(player_token(2), 0, 18, 0.55))),
)
_RAINBOW = Lesson(
    msg("Collect a Rainbow"),
    msg("Lay all seven colours together, anywhere in view and in any order. A Wild stands in for any colour."),
    fan(*specs.COLOURS[:4], specs.WILD, *specs.COLOURS[5:], scale=2.2),
)
_CORE = Lesson(
    msg("Sun and Rain make a Core"),
    msg("You need a Core as well. Only a real Sun and a real Rain will do, never a Wild."),
    _pair(specs.SUN, specs.RAIN),
)
_ACTIONS = Lesson(
    msg("One action a turn"),
    msg("Lay it by the Play tile. If no Cloud Block stops it, move it to the discard pile and do it."),
    tuple(
        shape
        for kind, x in zip(specs.ACTIONS, range(-280, 281, 140), strict=True)
        for shape in (Group(face(kind), x, -28, 2.2), Text(NAMES[kind], x - 64, 40, 128, 54, 22, CREAM))
    ),
)
_FROZEN = Lesson(
    msg("Actions freeze the pile"),
    msg("While an action lies on top of the discard pile, nobody may take from it."),
    (Group(face(specs.BLOCK), -24, 0, 2.7, -12), Group(face(specs.FOG), 0, 0, 2.7, 4), Group(snowflake(), 66, 50, 2.2)),
)
_DISCARD = Lesson(
    msg("Discard to end your turn"),
    msg("You may keep 7 cards at most. To end your turn without a discard, just say so."),
    (
        Group(HAND, -190, 0, 2.8),
        arrow(-10, 0, 70, GOLD),
        Group(face("red"), 140, 0, 2.4, -12),
        Group(face("violet"), 160, 0, 2.4, 6),
    ),
)
_LEGEND = Lesson(
    msg("Day and Night are Legends"),
    msg("Lay them as a pair, or pass them on with an action. Only Night is ever discarded, as your winning card."),
    _pair(specs.DAY, specs.NIGHT),
)
_WIN = Lesson(
    msg("Empty your hand to win"),
    msg("The first player with a Rainbow, a Core and no cards left is the winner."),
    (
        *rainbow(-240, 50, 100, 9),
        _word("+", -105),
        Group(fan(specs.SUN, specs.RAIN, scale=1.9), 20),
        _word("+", 145),
        Group(NO_CARD, 240, 0, 2.1),
        _word("0", 240),
    ),
)
_RACE_WIN = Lesson(
    msg("The first Rainbow wins"),
    msg("When you are ready for more, switch on actions, or the Core: then you need Sun and Rain too."),
    rainbow(0, 80, 165, 15),
)

CLASSIC = (_TABLE, _DRAW, _RAINBOW, _CORE, _ACTIONS, _FROZEN, _DISCARD, _LEGEND, _WIN)
RACE = (_RACE_TABLE, _RACE_DRAW, _RAINBOW, _DISCARD, _RACE_WIN)

_PILES = Lesson(
    msg("Setting up"),
    msg(
        "Lay the Discard and Play tiles apart, with room at their arrows. The cards that are not dealt are the draw "
        "pile. When it runs out, shuffle all the discards but the top one to make a new one. Number the players from "
        "the youngest, in the order of play."
    ),
)
_COMBOS = Lesson(
    msg("What a combo is"),
    msg(
        "A combo is a set of cards that you lay together from your hand. A Rainbow is all seven colours, a Core is "
        "Sun and Rain, and a Legend is Day and Night. Each player lays each combo only once."
    ),
)
_TURN = Lesson(
    msg("A whole turn"),
    msg(
        "Get one card. Then you may play one action, and lay any whole combos. Last, you may discard one card, and "
        "more only to get down to 7."
    ),
)
_RACE_TURN = Lesson(
    msg("A whole turn"),
    msg(
        "Get one card: draw, take the top discard, or take from a player. Then lay any whole combo, which is a set of "
        "cards such as the Rainbow. Last, you may discard one card, and more only to get down to 7."
    ),
)
_EACH_ACTION = sentences(*(msg("{label}: {value}", label=NAMES[kind], value=MEANINGS[kind]) for kind in specs.ACTIONS))
_NIGHT = Lesson(msg("Winning with Night"), msg("If Night is your last discard, say “Night, Night!” as you lay it."))
_RACE_OPTIONS = Lesson(
    msg("With the Core, or with actions"),
    sentences(
        msg(
            "For the Core, shuffle in the Suns and Rains: to win, lay one of each as well as a Rainbow. For actions, "
            "shuffle those in: you may play one a turn, and it then goes on the discard pile."
        ),
        _EACH_ACTION,
    ),
)
SET_UP = (_PILES,)
MORE_CLASSIC = (_COMBOS, _TURN, Lesson(msg("The five actions"), _EACH_ACTION), _NIGHT)
MORE_RACE = (_RACE_TURN, _RACE_OPTIONS)
