"""All that the pages may know of the kit, and ask of it. The methods are called on the server's threads."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Protocol

from tablekit.engine.game import Deck, Game
from tablekit.engine.option import Sections, Settings
from tablekit.engine.party import Party
from tablekit.engine.recap import Recap
from tablekit.engine.topic import Topic
from tablekit.kiosk.activities.deck_check import Findings
from tablekit.kiosk.services import PinCheck
from tablekit.table.hand import Hand
from tablekit.ui.drawing import Drawing
from tablekit.ui.message import Words
from tablekit.web.camera_keys import CameraKeys


@dataclass(frozen=True)
class Fault:
    """Something that is wrong with the kit."""

    part: str
    words: Words
    can_dismiss: bool = False


@dataclass(frozen=True)
class GameInPlay:
    """A match, by its public facts."""

    game: Game
    key: str  # another for each match
    players: int
    facts: object
    results: int = 0
    is_interrupted: bool = False  # it waits to be resumed, and players still hold its cards


@dataclass(frozen=True)
class Snapshot:
    """Only what players at the table can see and hear, so that no page has a secret to give away."""

    drawing: Drawing = ()  # the screen, without its buttons
    language: str = "en"
    playing: GameInPlay | None = None
    description: tuple[Words, ...] = ()  # all that the screen shows
    lines: tuple[tuple[int, Words], ...] = ()  # the latest that were spoken, numbered from 1
    faults: tuple[Fault, ...] = ()
    settings: Settings = field(default_factory=dict)  # the café's own, without what guests have changed
    deck_checks: Mapping[str, Findings] = field(default_factory=dict)  # the last of each set
    learned_decks: Mapping[str, int] = field(default_factory=dict)  # how many cards each has
    made_s: float = field(default_factory=time.monotonic, compare=False)
    party: Party = field(default_factory=Party)
    recap_key: str = ""
    headline: Words = ""
    uses_a_phone: bool = False  # as its camera
    aiming_advice: Words | None = None
    is_between_games: bool = False  # false while a game waits to be resumed, since players still hold cards

    @property
    def missing_cards(self) -> tuple[str, ...]:
        return tuple(card_id for findings in self.deck_checks.values() for card_id in findings.missing)

    @property
    def game(self) -> Game | None:
        return self.playing.game if self.playing else None


@dataclass(frozen=True)
class Pack:
    """A topic pack, as the staff page lists it."""

    name: str
    topics: int
    fault: Words | None = None


@dataclass(frozen=True)
class NewPack:
    """A list of topics as it was read, before it is added."""

    name: str
    topics: tuple[Topic, ...]
    replaces: Pack | None
    notes: tuple[Words, ...] = ()  # of what was left out


@dataclass(frozen=True)
class UnclearList:
    """What must be asked about a list: its encoding if there are `readings`, and otherwise its columns."""

    readings: Mapping[str, str] = field(default_factory=dict)  # a sample in each likely encoding
    rows: Sequence[Sequence[str]] = ()
    roles: Sequence[str] = ()  # the likeliest of each column: topic, low, high, ends, or none
    has_header: bool = False
    is_whole_lines: bool | None = None  # None if the list has no lines, as in a workbook


@dataclass(frozen=True)
class Answers:
    """What staff have said of an unclear list."""

    encoding: str | None = None
    columns: tuple[int | None, ...] = ()  # from 0: of the topic, and of its two ends
    has_header: bool | None = None
    is_whole_lines: bool = False


@dataclass(frozen=True)
class Contents:
    """What a backup holds, or what the kit holds now."""

    results: int | None  # None if the history cannot be read
    packs: Mapping[str, object]  # by name, each with a value that differs if it does
    decks: Mapping[str, object]
    languages: Mapping[str, object]
    settings: Settings


@dataclass(frozen=True)
class Reprint:
    """Cards of one deck to print again, in that deck's language."""

    deck: Deck
    title: Words
    print_ids: Sequence[str]
    language: str


class PlaysSource(Protocol):
    """A kit's history, or the floor's."""

    def plays(self, since: date) -> Mapping[tuple[date, str], int]: ...

    def topics(self, since: date, most: int) -> Sequence[tuple[str, int]]: ...

    def history_csv(self, day: date | None = None) -> Iterator[bytes]: ...

    def behind(self) -> Sequence[str]:
        """The tables whose latest rounds may be missing."""


class SettingsActions(Protocol):
    """A kit's settings, or the café's."""

    @property
    def sections(self) -> Sections: ...

    def change_settings(self, typed: Mapping[str, Mapping[str, str]]) -> None: ...


class TopicsActions(SettingsActions, Protocol):
    """A kit's packs, or the café's. Which of them are switched off is a setting."""

    def packs(self) -> Sequence[Pack]: ...

    def topics_of(self, name: str) -> Sequence[Topic]: ...

    def pack_csv(self, name: str) -> bytes: ...

    def read_pack(self, name: str, data: bytes, answers: Answers) -> NewPack | UnclearList: ...

    def add_pack(self, pack: NewPack) -> str | None:
        """Returns the name of the folder that keeps any pack which it replaced."""

    def remove_pack(self, name: str) -> None: ...

    def switch_pack(self, pack_id: str, is_on: bool) -> None: ...

    def removed_packs(self) -> Sequence[str]:
        """The latest few that can be brought back."""

    def bring_back_pack(self, name: str) -> None: ...


class StaffActions(TopicsActions, PlaysSource, Protocol):
    """What only staff may do. Each raises RefusedError or KitError, and has then changed nothing."""

    def dismiss(self, part: str) -> None: ...

    def reprint(self, orders: Sequence[Reprint], style: Mapping[str, str]) -> bytes: ...

    def reprint_style(self) -> Mapping[str, str]:
        """The paper, editions and languages of the last reprint, by their fields in the form."""

    def keep_reprint_style(self, style: Mapping[str, str]) -> None: ...

    def remove_deck(self, name: str) -> None: ...

    def start_deck_check(self, set_name: str) -> None: ...

    def start_learning(self, name: str) -> None:
        """With no name, of a new deck."""

    def backup(self) -> bytes: ...

    def report(self) -> bytes: ...

    def compare(self, backup: bytes) -> tuple[Contents, Contents]:
        """Checks a backup. Returns what the kit holds, and what the backup holds."""

    def restore(self, data: bytes) -> str:
        """Returns the name of the folder that keeps what was replaced."""

    def free_bytes(self) -> int: ...


class SeatActions(Protocol):
    """What a guest's phone may do. Each raises RefusedError, and has then changed nothing."""

    def join(self, code: str, name: str, colour: str | None) -> str:
        """Returns the phone's pass."""

    def act(self, given: str, action: str, fields: Mapping[str, str]) -> None: ...


class Backend(Protocol):
    """The kit, as the pages see it."""

    @property
    def games(self) -> Sequence[Game]: ...

    @property
    def snapshot(self) -> Snapshot: ...

    @property
    def staff_addresses(self) -> Path: ...

    @property
    def pin(self) -> PinCheck: ...

    @property
    def staff_actions(self) -> StaffActions: ...

    @property
    def camera_keys(self) -> CameraKeys: ...

    @property
    def seats(self) -> SeatActions: ...

    def recap(self, key: str) -> Recap | None: ...

    def take_frame(self, jpeg: bytes, taken_s: float) -> float:
        """Returns how long after it the next is wanted."""

    def expect_hands(self) -> None:
        """A companion is open, so photos may come. It returns at once."""

    def read_hand(self, photo: bytes) -> Hand: ...

    def picture(self) -> bytes:
        """The camera's next frame as a JPEG. Refused during a game."""
