"""What a game must provide. Nothing outside its folder knows more of it than this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from tablekit.engine.evening import RecapLine
from tablekit.engine.holding import Holder, Holding
from tablekit.engine.match import Match, Setup
from tablekit.engine.option import Option, Values
from tablekit.engine.party import Guest, SeatOffer
from tablekit.engine.referee import Context, Referee
from tablekit.engine.script import Act, Piece, Script
from tablekit.engine.topic import TopicPack
from tablekit.table.card import CardSpec
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Colour, Drawing
from tablekit.ui.message import Message, Words, msg
from tablekit.ui.palette import Hue
from tablekit.ui.stage import Space


@dataclass(frozen=True)
class Print:
    """One side of something to cut out. `art` has its origin at the centre, and runs on into the bleed."""

    id: str
    width_mm: float
    height_mm: float
    art: Callable[[], Drawing]
    back_id: str | None = None
    plain_art: Callable[[], Drawing] | None = None  # where saving ink takes more than leaving out large rectangles


@dataclass(frozen=True)
class Booklet:
    """What goes into one PDF, in order. An id may repeat."""

    name: str
    title: Message
    print_ids: tuple[str, ...]


@dataclass(frozen=True)
class Caption:
    """A card for someone who cannot see it: in speech, in braille, and as a raised picture."""

    name: Words
    meaning: Words
    braille: tuple[Words, ...] = ()  # the labels along its top and its foot, if they are not simply its name
    relief: Callable[[], Drawing] | None = None  # black line art, placed as on the card, in millimetres


@dataclass(frozen=True)
class Box:
    """A tuckbox. Its front is the size of its cover, and its back has the quick-start in a QR code."""

    cover: Print
    depth_mm: float
    quick_start: Words
    holds: Words


@dataclass(frozen=True)
class Deck:
    """A box of printed things, which one or more games share."""

    id: str
    name: Message
    specs: tuple[CardSpec, ...]
    prints: Mapping[str, Print]
    booklets: tuple[Booklet, ...]
    captions: Mapping[str, Caption] = field(default_factory=dict)  # by card id; a back has none
    box: Box | None = None
    oversize: float | None = None  # the scale of its large-print edition, if it has one
    earlier: "Deck | None" = None  # the edition before this one, which a café may still need to reprint

    @property
    def editions(self) -> "tuple[Deck, ...]":
        """From the first to this one."""
        return (*(self.earlier.editions if self.earlier else ()), self)


@dataclass(frozen=True)
class Lesson:
    """A page of a how-to-play. The picture lies about its origin, in 700 by 190 units."""

    title: Message
    words: Words
    picture: Drawing = ()


@dataclass(frozen=True)
class View:
    """All that players may know, for the screen, the speaker and any spectator."""

    headline: Words
    drawing: Drawing  # the stage: see ui.stage
    labels: Mapping[Button, Words] = field(default_factory=dict)
    status: Words | None = None
    trouble: Words | None = None  # what must be put right
    hint: Words | None = None
    moving: bool = False  # an animation is running, so draw often
    layout: Callable[[Space], Drawing] | None = None  # fills the screen, in the place of the headline and the drawing
    background: Colour | None = None
    wants_plan: bool = True


class Host(Protocol):
    """Deals for a person at the simulated table, and plays the other seats."""

    def deal(self) -> Sequence[Piece]:
        """The table as it should be set out now."""

    def resume(self, state: Any, pieces: Sequence[Piece]) -> Sequence[Piece]:
        """The table of a match that was interrupted. `pieces` are those that last lay on it, if they are known."""

    def respond(self, state: Any, pieces: Sequence[Piece]) -> Sequence[Act] | None:
        """What the other seats do next, or None to ask for a fresh deal."""


@dataclass(frozen=True)
class Suggestion:
    """A better way to start than the one that is set up. Its values hold for one match."""

    label: Words
    why: Words
    values: Values


PLAYERS = Option("players", msg("Players"), 2, (2, 3, 4, 5, 6))


@dataclass(frozen=True)
class HouseRules:
    """A section of the settings, which the modes of one game share."""

    section: str
    name: Words
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Simulation:
    """A game's simulated players."""

    script: Callable[[int], tuple[Values, Script]]  # a whole game, from a seed
    host: Callable[[Setup], Host]
    untidy_script: Callable[[int], tuple[Values, Script]] | None = None  # by people with untidy habits


@dataclass(frozen=True)
class Companion:
    """What a game adds to the page on a player's phone. Its functions are given the referee's facts."""

    holding: Callable[[Any, Holder], Holding] = lambda facts, holder: Holding()
    holding_before_play: Holding = field(default_factory=Holding)
    round_of: Callable[[Any], int | None] = lambda facts: 1  # None between rounds, when no card is secret
    seat: Callable[[Any, Guest], SeatOffer] = lambda facts, guest: SeatOffer()
    set_up: tuple[Lesson, ...] = ()  # with no picture: it opens the rules' page
    more_rules: tuple[Lesson, ...] = ()  # with no picture: what the lessons leave out
    colours: Sequence[Hue] = ()  # by which players may be known


@dataclass(frozen=True)
class Game:
    """One way to play with a deck. `view` and `describe` are given the referee's `facts`, and never the referee."""

    id: str
    name: Message
    deck: Deck
    start: Callable[[Setup], Match[Any]]
    referee: Callable[[Match[Any], Context], Referee[Any]]
    view: Callable[[Any], View]
    describe: Callable[[Any], Words]  # the whole table, for someone who cannot see it
    house_rules: HouseRules
    simulation: Simulation
    companion: Companion = field(default_factory=Companion)
    blurb: Words = ""
    badge: Drawing = ()  # about its origin, in 200 by 120 units
    lessons: tuple[Lesson, ...] = ()
    table_options: tuple[Option, ...] = (PLAYERS,)  # asked before each match; one that is also a house rule is kept
    objection: Callable[[Values], Words | None] = lambda values: None  # why a match cannot start with these values
    suggestion: Callable[[Values], Suggestion | None] = lambda values: None
    topic_packs: tuple[TopicPack, ...] = ()  # its own; a game that has any takes the owner's too
    recap: Callable[[Sequence[object]], Sequence[RecapLine]] = lambda rounds: ()  # of an evening's finished rounds
    recorded_values: Callable[[Values], Values] = dict  # what a replay must be told to play as these values did


def decks_of(games: Iterable[Game]) -> list[Deck]:
    return list({game.deck.id: game.deck for game in games}.values())


def specs_of(games: Iterable[Game]) -> list[CardSpec]:
    return [spec for deck in decks_of(games) for spec in deck.specs]
