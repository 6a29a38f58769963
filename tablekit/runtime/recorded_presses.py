"""A recording keeps which choice was made, and not the presses that led to it, so that menus can change."""

from tablekit.kiosk.flow import guest_menus
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.ui.buttons import UNDO, Button, Chosen, Digit, Input, Press
from tablekit.ui.language import ENGLISH
from tablekit.ui.menu import Choice


def as_recorded(press: Press | Digit, kiosk: Kiosk) -> Input | None:
    """For a press that is about to be made. None if it only moves the mark, or is part of a secret."""
    menu = kiosk.menu
    if menu and not menu.menu.is_recorded and (isinstance(press, Digit) or not press.held):
        return None
    if isinstance(press, Digit) or press.held or kiosk.activity:
        return None if menu and menu.menu.is_secret and isinstance(press, Digit) else press
    if press.button is Button.BACK and kiosk.play and (kiosk.is_asking or not menu):
        steps = kiosk.play.match.steps
        return Chosen(UNDO, steps[-1].move.kind) if steps else press
    if not menu:
        return press
    if press.player is not None:
        return None
    if press.button is Button.A:
        return chosen_in(menu, menu.marked % len(menu.choices()))
    return Chosen(menu.menu.id, None) if press.button is Button.BACK else None


def chosen_in(menu: OpenMenu, index: int) -> Chosen | None:
    choices = menu.choices()[index : index + 1]
    is_kept = menu.menu.is_recorded and not menu.menu.is_secret
    return Chosen(menu.menu.id, _label_of(choices[0])) if choices and is_kept else None


def replay(chosen: Chosen, kiosk: Kiosk, now_s: float) -> None:
    """A choice in a menu that a replay does not show, such as the topic's, does nothing."""
    if chosen.menu == UNDO:
        if kiosk.play and any(step.move.kind == chosen.label for step in kiosk.play.match.steps):
            kiosk.press(Press(Button.BACK), now_s)
        return
    if chosen.menu == guest_menus.TABLE_MENU and not (kiosk.menu and kiosk.menu.menu.id == chosen.menu):
        kiosk.press(Press(Button.BACK, held=True), now_s)
    if not (menu := kiosk.menu) or menu.menu.id != chosen.menu:
        return
    labels = [_label_of(choice) for choice in menu.choices()]
    if chosen.label in labels:
        kiosk.pick(labels.index(chosen.label), now_s)
    elif not kiosk.is_asking:
        kiosk.press(Press(Button.BACK), now_s)


def _label_of(choice: Choice) -> str:
    return " ".join(ENGLISH.say(choice.label).split())
