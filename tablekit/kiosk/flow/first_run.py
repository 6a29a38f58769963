"""Asking what the players have, and leading them from there to their first round."""

from functools import partial

from tablekit.engine.game import decks_of
from tablekit.kiosk.activities.qr_code import CameraCode
from tablekit.kiosk.calibration.screen import Calibration
from tablekit.kiosk.flow.deck_menus import box_walk
from tablekit.kiosk.flow.state import KioskState
from tablekit.kiosk.learning.box_screen import BOX_NAME
from tablekit.table.learned_deck import learnable
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg


def first_run_menu(kiosk: KioskState, note: Words | None = None) -> Menu:
    """If the command has named the camera, only the cards are asked about."""

    def choose(camera: str, deck: str | None = None) -> None:
        kiosk.change_settings("camera", {"use": camera})
        if deck is not None:
            kiosk.change_settings("table", {"deck": deck})

    def with_camera(deck: str) -> Menu | None:
        if kiosk.named_camera:
            choose(kiosk.named_camera, deck)
            return None
        choices = [
            Choice(msg("A phone"), partial(choose, "phone", deck), detail=msg("It needs no app")),
            Choice(msg("This computer's own camera, or a webcam"), partial(choose, "own", deck)),
        ]
        return Menu("first-camera", msg("Which camera?"), lambda: choices)

    def choices() -> list[Choice]:
        box = kiosk.chosen_deck or next(iter(kiosk.learned_decks), BOX_NAME)
        without = [
            Choice(
                msg("Cards, and no camera"), partial(choose, "none"), detail=msg("You type each number as it is turned")
            ),
            Choice(
                msg("Just show me"),
                partial(choose, "simulated"),
                detail=msg("A table on the screen, to play with the mouse"),
            ),
        ]
        code, name = kiosk.other_language
        return [
            Choice(msg("Our own box of ito"), partial(with_camera, box), detail=msg("There is nothing to print")),
            Choice(
                msg("The kit's printed cards"), partial(with_camera, ""), detail=msg("For ito and Chasing Rainbows")
            ),
            *([] if kiosk.named_camera else without),
            Choice(name, partial(kiosk.change_settings, "table", {"language": code}), stays=True),
        ]

    return Menu("first-run", msg("What do you have?"), choices, note)


def rig_choice(kiosk: KioskState) -> list[Choice]:
    return [Choice(msg("What we play with"), partial(first_run_menu, kiosk))] * kiosk.may_choose_a_rig


class WayIn:
    """Opens each step that is still needed, whenever the title would otherwise show."""

    def __init__(self, kiosk: KioskState) -> None:
        self._kiosk = kiosk
        self._has_offered_the_code = False
        self._must_aim = False

    def note_a_new_phone(self) -> None:
        self._must_aim = True

    def step(self, are_decks_loaded: bool) -> None:
        kiosk, awaits_a_phone = self._kiosk, self._kiosk.awaits_a_phone
        if not awaits_a_phone:
            self._has_offered_the_code = False
            if isinstance(kiosk.activity, CameraCode):
                kiosk.activity.is_open = False
        if kiosk.has_a_game:
            self._must_aim = False
        if kiosk.has_a_game or kiosk.menu or not kiosk.context.has_camera or kiosk.context.is_simulated:
            return
        if awaits_a_phone and not self._has_offered_the_code and isinstance(kiosk.activity, Calibration | None):
            self._has_offered_the_code = True
            kiosk.begin(CameraCode())
        elif kiosk.activity or awaits_a_phone or not are_decks_loaded:
            return
        elif kiosk.settings["table"]["deck"] == BOX_NAME and not kiosk.chosen_deck:
            self._must_aim = False
            for deck in [deck for deck in decks_of(kiosk.games) if learnable(deck.specs)][:1]:
                kiosk.begin(box_walk(kiosk, deck, BOX_NAME))
        elif self._must_aim:
            self._must_aim = False
            kiosk.begin(Calibration(can_tune=False))
