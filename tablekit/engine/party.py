"""Who is at the table this evening, and what they have typed. It is a value, so any thread may hold it."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from typing import TypeAlias

from tablekit.engine.topic import Topic
from tablekit.errors import RefusedError
from tablekit.ui.buttons import Button
from tablekit.ui.message import Words, msg

MOST_GUESTS = 14
NAME_LETTERS, CLUE_LETTERS, TOPIC_LETTERS, END_LETTERS = 12, 40, 60, 30
RoundKey: TypeAlias = tuple[int, int]  # the match's seed, and the round's number
Place: TypeAlias = tuple[str, int]  # a team, and a place in its row from 0


@dataclass(frozen=True)
class Guest:
    """A player who has given a name."""

    key: int
    name: str
    colour: str | None = None  # of their crystals
    pass_digest: str = ""  # empty if they have no phone


@dataclass(frozen=True)
class Clue:
    """What is known of one card that a guest holds. Their lowest card has index 0."""

    round: RoundKey
    guest: int
    index: int
    text: str = ""
    place: Place | None = None


@dataclass(frozen=True)
class SeatOffer:
    """What a game lets a guest do from their phone just now."""

    round: RoundKey | None = None  # for which clues are taken
    cards: int = 0  # the most that they may hold
    topic: Topic | None = None
    topics: tuple[Topic, ...] = ()  # to vote on
    takes_topics: bool = False
    places: tuple[tuple[Place, Words], ...] = ()  # that they may call their own
    presses: tuple[tuple[Button, Words], ...] = ()
    is_counting_presses: bool = False  # every player must press, and some have


@dataclass(frozen=True)
class Party:
    """The guests are in the order of their seats. The methods raise RefusedError."""

    guests: tuple[Guest, ...] = ()
    clues: tuple[Clue, ...] = ()
    votes: tuple[tuple[int, Topic], ...] = ()  # one each, by a guest's key
    topics: tuple[tuple[int, Topic], ...] = ()  # of their own, one each

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(guest.name for guest in self.guests)

    @property
    def by_colour(self) -> dict[str, Guest]:
        """A colour that is shared names nobody."""
        counts = Counter(guest.colour for guest in self.guests)
        return {guest.colour: guest for guest in self.guests if guest.colour and counts[guest.colour] == 1}

    def guest(self, key: int) -> Guest | None:
        return next((guest for guest in self.guests if guest.key == key), None)

    def clues_of(self, key: int, round: RoundKey | None) -> dict[int, Clue]:
        return {clue.index: clue for clue in self.clues if (clue.guest, clue.round) == (key, round)}

    def joined(self, name: str, colour: str | None = None, pass_digest: str = "") -> "Party":
        """A phone may take over a name that was entered at the table."""
        if not (name := cleaned(name, NAME_LETTERS)):
            raise RefusedError(msg("Give a name."), 400)
        if same := next((guest for guest in self.guests if guest.name.casefold() == name.casefold()), None):
            if same.pass_digest or not pass_digest:
                raise RefusedError(msg("{name} is at the table already. Give another name.", name=same.name), 409)
            return self.with_guest(replace(same, colour=colour or same.colour, pass_digest=pass_digest))
        if len(self.guests) >= MOST_GUESTS:
            raise RefusedError(msg("The table has room for {most} names.", most=MOST_GUESTS), 409)
        key = max((guest.key for guest in self.guests), default=0) + 1
        return replace(self, guests=(*self.guests, Guest(key, name, colour, pass_digest)))

    def with_guest(self, changed: Guest) -> "Party":
        return replace(self, guests=tuple(changed if guest.key == changed.key else guest for guest in self.guests))

    def moved_up(self, key: int) -> "Party":
        guests = [*self.guests]
        place = [guest.key for guest in guests].index(key)
        guests.insert(max(0, place - 1), guests.pop(place))
        return replace(self, guests=tuple(guests))

    def without(self, key: int) -> "Party":
        left = self.with_vote(key, None).with_topic(key, None)
        guests = tuple(guest for guest in self.guests if guest.key != key)
        return replace(left, guests=guests, clues=tuple(clue for clue in self.clues if clue.guest != key))

    def without_words_of(self, key: int) -> "Party":
        clues = tuple(replace(clue, text="") if clue.guest == key else clue for clue in self.clues)
        return replace(self.with_topic(key, None), clues=clues)

    def with_clue(self, new: Clue) -> "Party":
        others = (
            clue for clue in self.clues if (clue.round, clue.guest, clue.index) != (new.round, new.guest, new.index)
        )
        return replace(self, clues=(*others, new))

    def with_vote(self, key: int, topic: Topic | None) -> "Party":
        return replace(self, votes=_with(self.votes, key, topic))

    def with_topic(self, key: int, topic: Topic | None) -> "Party":
        return replace(self, topics=_with(self.topics, key, topic))


def cleaned(typed: str, most: int) -> str:
    """On one line, and without marks that cannot be seen. The joiner stays, since emoji need it."""
    shown = (
        letter for letter in typed if unicodedata.category(letter) not in ("Cc", "Cf", "Cs") or letter in "\u200d\n\t"
    )
    text = unicodedata.normalize("NFC", " ".join("".join(shown).split()).strip("\u200d "))
    if len(text) > most:
        raise RefusedError(msg("That is too long: the limit is {most} letters.", most=most), 400)
    return text


def _with(pairs: tuple[tuple[int, Topic], ...], key: int, topic: Topic | None) -> tuple[tuple[int, Topic], ...]:
    return (*(pair for pair in pairs if pair[0] != key), *([(key, topic)] if topic else []))
