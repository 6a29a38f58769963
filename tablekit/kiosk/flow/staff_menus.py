"""The staff menu, and the PIN that guards it."""

import math
from collections.abc import Callable
from functools import partial

from tablekit.engine.game import Booklet, Deck, decks_of
from tablekit.kiosk.activities.deck_check import sets_of
from tablekit.kiosk.calibration.screen import Calibration
from tablekit.kiosk.flow.cafe_menus import cafe_choices
from tablekit.kiosk.flow.camera_menu import camera_menu
from tablekit.kiosk.flow.deck_menus import deck_check, deck_choice
from tablekit.kiosk.flow.first_run import rig_choice
from tablekit.kiosk.flow.pack_menus import staff_packs_menu
from tablekit.kiosk.flow.state import KioskState
from tablekit.kiosk.options import STAFF_OPTIONS, game_switches
from tablekit.kiosk.services import PinCheck
from tablekit.ui.buttons import DIGITS
from tablekit.ui.menu import OK, Choice, Menu
from tablekit.ui.message import Words, msg, plural

_MOST_DIGITS = 12


def staff_entrance(kiosk: KioskState) -> Menu:
    if (pin := kiosk.services.pin) and pin.is_set:
        return _PinPad(kiosk, pin).menu()
    if kiosk.services.is_public:
        note = msg("No PIN is set yet. Set one with the command `tablekit pin`.")
        return Menu("no-pin", msg("Staff"), lambda: [Choice(msg("Back"), lambda: None, closes=True)], note)
    return _staff_menu(kiosk)


class _PinPad:
    def __init__(self, kiosk: KioskState, pin: PinCheck) -> None:
        self._kiosk, self._pin = kiosk, pin
        self._typed = ""
        self._is_refused = False

    def menu(self) -> Menu:
        def choices() -> list[Choice]:
            digits = [Choice(digit, partial(self._type, digit), stays=True) for digit in DIGITS]
            return [
                *digits,
                Choice(msg("Clear"), self._clear, stays=True),
                Choice(OK, self._enter, stays=True),
            ]

        return Menu("pin", msg("Staff PIN"), choices, columns=4, live_note=self._note, is_secret=True, type=self._type)

    def _note(self) -> Words:
        if wait_s := math.ceil(self._pin.wait_s()):
            return plural("Too many tries. Wait {n} second.", "Too many tries. Wait {n} seconds.", wait_s)
        if self._is_refused:
            return msg("That is not the PIN.")
        return " ".join("*" * len(self._typed)) or msg("Enter the PIN.")

    def _type(self, digit: str) -> None:
        self._typed, self._is_refused = (self._typed + digit)[:_MOST_DIGITS], False

    def _clear(self) -> None:
        self._typed = ""

    def _enter(self) -> Menu | None:
        self._is_refused = not self._pin.check(self._typed)
        self._typed = ""
        if self._is_refused:
            self._kiosk.say(self._note())
            return None
        self._kiosk.close_menu()
        return _staff_menu(self._kiosk)


def _staff_menu(kiosk: KioskState) -> Menu:
    def choices() -> list[Choice]:
        shut_down, has_topics = kiosk.services.shut_down, any(game.topic_packs for game in kiosk.games)
        return [
            *kiosk.setting_choices("table", STAFF_OPTIONS, for_staff=True),
            Choice(msg("Which games are on"), partial(_games_menu, kiosk)),
            *[Choice(msg("Which topic packs are on"), partial(staff_packs_menu, kiosk))] * has_topics,
            *(_camera_tools(kiosk) if kiosk.context.has_camera else []),
            *rig_choice(kiosk),
            *cafe_choices(kiosk),
            *([Choice(msg("Shut down"), partial(_shut_down_menu, shut_down))] if shut_down else []),
        ]

    return Menu("staff", msg("Staff"), choices)


def _camera_tools(kiosk: KioskState) -> list[Choice]:
    return [
        *([Choice(msg("Camera"), partial(camera_menu, kiosk, kiosk.cameras))] if kiosk.cameras else []),
        Choice(msg("Calibration"), lambda: kiosk.begin(Calibration()), stays=True),
        Choice(msg("Deck check"), partial(_deck_check_menu, kiosk)),
        *(choice for deck in decks_of(kiosk.games) for choice in deck_choice(kiosk, deck, for_staff=True)),
    ]


def _games_menu(kiosk: KioskState) -> Menu:
    return Menu(
        "games",
        msg("Which games are on"),
        lambda: kiosk.setting_choices("games", game_switches(kiosk.games), for_staff=True),
    )


def _deck_check_menu(kiosk: KioskState) -> Menu:
    def check(name: str, deck: Deck, booklet: Booklet) -> None:
        kiosk.begin(deck_check(kiosk, name, deck, booklet))

    def choices() -> list[Choice]:
        return [Choice(each[2].title, partial(check, *each), stays=True) for each in sets_of(decks_of(kiosk.games))]

    return Menu("decks", msg("Deck check"), choices)


def _shut_down_menu(shut_down: Callable[[], None]) -> Menu:
    choices = [Choice(msg("No, stay on"), lambda: None, closes=True), Choice(msg("Yes, shut down"), shut_down)]
    return Menu("shut-down", msg("Shut down?"), lambda: choices)
