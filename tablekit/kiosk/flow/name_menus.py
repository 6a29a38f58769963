"""Entering the players' names at the table, and removing what they have sent from their phones."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tablekit.engine.party import MOST_GUESTS, NAME_LETTERS, Guest, Party
from tablekit.errors import RefusedError
from tablekit.kiosk.activities.qr_code import JOIN, JoinCode
from tablekit.kiosk.flow.state import KioskState
from tablekit.ui.menu import OK, Choice, Menu
from tablekit.ui.message import Words, listed, msg
from tablekit.ui.palette import HUE_BY_ID, HUES

_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"
_KANA = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわんゃゅょっー゛゜"
_VOICING = str.maketrans("゛゜", "\u3099\u309a")
_NO_COLOUR = msg("No colour")


def names_choice(kiosk: KioskState) -> Choice:
    names = kiosk.context.evening.party.names
    return Choice(msg("Names and phones"), partial(_names_menu, kiosk), str(len(names)) if names else None)


def _names_menu(kiosk: KioskState) -> Menu:
    def choices() -> list[Choice]:
        guests = kiosk.context.evening.party.guests
        seats = (
            Choice(f"{seat}  {guest.name}", partial(_guest_menu, kiosk, guest), _colour_of(guest))
            for seat, guest in enumerate(guests, start=1)
        )
        return [
            *[Choice(JOIN, lambda: kiosk.begin(JoinCode()), stays=True)] * kiosk.has_pages,
            *[Choice(msg("Add a name"), lambda: _NameEntry(kiosk).menu())] * (len(guests) < MOST_GUESTS),
            *seats,
        ]

    note = msg("Names and clues are deleted when the evening ends.")
    return Menu("names", msg("Names and phones"), choices, note, outlasts_moves=True, is_recorded=False)


def _colour_of(guest: Guest) -> Words | None:
    return HUE_BY_ID[guest.colour].name if guest.colour else None


def _guest_menu(kiosk: KioskState, guest: Guest) -> Menu:
    def change(how: Callable[[Party, Guest], Party]) -> None:
        """Their phone may have left meanwhile."""
        party = kiosk.context.evening.party
        if now := party.guest(guest.key):
            kiosk.change_party(how(party, now))

    def colour(hue: str | None) -> None:
        change(lambda party, now: party.with_guest(replace(now, colour=hue)))

    def colours() -> Menu:
        hues = [Choice(hue.name, partial(colour, hue.id), closes=True) for hue in HUES]
        hues.append(Choice(_NO_COLOUR, partial(colour, None), closes=True))
        return Menu("colour", msg("Colour of their crystals"), lambda: hues, columns=4, is_recorded=False)

    def choices() -> list[Choice]:
        party = kiosk.context.evening.party
        said = [clue.text for clue in party.clues if clue.guest == guest.key and clue.text][-2:]
        said += [str(topic.title) for key, topic in party.topics if key == guest.key]
        hush = partial(change, lambda party, now: party.without_words_of(now.key))
        return [
            Choice(msg("Colour of their crystals"), colours, _colour_of(party.guest(guest.key) or guest) or _NO_COLOUR),
            Choice(msg("Move up one seat"), partial(change, lambda party, now: party.moved_up(now.key)), closes=True),
            *[Choice(msg("Remove their clues and their topic"), hush, None, listed(*said), closes=True)] * bool(said),
            Choice(msg("Remove this player"), partial(change, lambda party, now: party.without(now.key)), closes=True),
        ]

    return Menu("guest", guest.name, choices, is_recorded=False)


class _NameEntry:
    """A grid of letters, for the buttons or a finger. A keyboard types into it too."""

    def __init__(self, kiosk: KioskState) -> None:
        self._kiosk, self._name = kiosk, ""
        self._letters = _KANA if kiosk.settings["table"]["language"] == "ja" else _LATIN
        self._refusal: Words | None = None

    def menu(self) -> Menu:
        def choices() -> list[Choice]:
            return [
                Choice(OK, self._finish, stays=True),
                *(Choice(letter, partial(self._pick, letter), stays=True) for letter in self._letters),
                Choice("ABC" if self._letters == _KANA else "かな", self._swap, stays=True),
            ]

        return Menu(
            "name",
            msg("Add a name"),
            choices,
            columns=10,
            live_note=lambda: self._refusal or f"{self._name}_",
            type=self._type,
            erase=self._erase,
            is_recorded=False,
        )

    def _pick(self, letter: str) -> None:
        self._type((letter.lower() if self._name else letter).translate(_VOICING))
        self._kiosk.say(self._name)

    def _type(self, text: str) -> None:
        self._name, self._refusal = unicodedata.normalize("NFC", self._name + text)[:NAME_LETTERS], None

    def _erase(self) -> bool:
        had_any, self._name, self._refusal = bool(self._name), self._name[:-1], None
        return had_any

    def _swap(self) -> None:
        self._letters = _LATIN if self._letters == _KANA else _KANA

    def _finish(self) -> None:
        party = self._kiosk.context.evening.party
        free = (hue.id for hue in HUES if all(guest.colour != hue.id for guest in party.guests))
        try:
            self._kiosk.change_party(party.joined(self._name, next(free, None)))
        except RefusedError as refusal:
            self._refusal = refusal.words
            self._kiosk.say(refusal.words)
        else:
            self._kiosk.close_menu()
