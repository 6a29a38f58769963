"""All that the screen shows, in words, for the companion."""

from collections.abc import Iterator, Mapping

from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.kiosk.pages.title import join_corner
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing, Rect, Text
from tablekit.ui.menu import MENU_LABELS, Choice
from tablekit.ui.message import Words, listed, msg, sentences
from tablekit.ui.page import HEIGHT, WIDTH, Page
from tablekit.ui.palette import MUTED

_PRIVATE = Text(msg("This screen is only for those at the table."), 40, 0, WIDTH - 80, HEIGHT, 40, MUTED)

_BUTTONS = {Button.A: msg("A"), Button.B: msg("B"), Button.HOURGLASS: msg("Hourglass"), Button.BACK: msg("Back")}


def public_drawing(kiosk: Kiosk, shown: Page) -> Drawing:
    background = Rect(0, 0, WIDTH, HEIGHT, shown.background)
    private = () if kiosk.play else join_corner(kiosk.join_address)[0]
    public = (shape for shape in shown.drawing if shape not in private)
    return (background, _PRIVATE) if shows_a_secret(kiosk) else (background, *public)


def shows_a_secret(kiosk: Kiosk) -> bool:
    """The PIN pad's marked key would give the PIN away, and a code is only for those at the table."""
    return kiosk.activity.is_secret if kiosk.activity else bool(kiosk.menu and kiosk.menu.menu.is_secret)


def description(kiosk: Kiosk) -> tuple[Words, ...]:
    """What is waiting for the players comes first, and the buttons last."""
    return tuple(map(kiosk.named, filter(None, _parts(kiosk))))


def _parts(kiosk: Kiosk) -> Iterator[Words | None]:
    play, labels = kiosk.play, dict[Button, Words]()
    yield play.game.name if play else None if kiosk.has_a_game else msg("No game is in play.")
    if kiosk.idle_timer.resets_in_s is not None:
        yield msg("Is anyone there? Press a button to go on.")
    yield from kiosk.troubles.values()
    if kiosk.activity:
        labels = dict(kiosk.activity.view().labels)
        yield _PRIVATE.words if shows_a_secret(kiosk) else kiosk.activity.spoken()
    elif kiosk.menu and not shows_a_secret(kiosk):
        is_typing = isinstance(kiosk.menu, Keypad) and kiosk.menu.typed
        back = msg("Erase") if is_typing else msg("Undo") if kiosk.is_asking else msg("Back")
        labels = {**MENU_LABELS, Button.BACK: back}
        yield from _menu(kiosk.menu, kiosk.is_asking)
    if play:
        view = play.view()
        labels = labels or dict(view.labels)
        yield from (play.unread, view.trouble, view.headline, play.describe(), view.hint)
    yield _buttons(labels)


def _menu(opened: OpenMenu, is_question: bool) -> Iterator[Words | None]:
    title = opened.menu.title
    yield (
        msg("The table asks: {question}", question=title)
        if is_question
        else msg("A menu is open: {title}", title=title)
    )
    yield from (opened.menu.text, opened.note)
    if isinstance(opened, Keypad):
        yield opened.refusal
        yield opened.typed and msg("Typed so far: {digits}. Type another digit, or choose OK.", digits=opened.typed)
    choices = opened.choices()
    yield msg("The choices are {choices}.", choices=listed(*map(_choice, choices)))
    yield msg("The marked one is {choice}.", choice=choices[opened.marked].label)


def _choice(choice: Choice) -> Words:
    more = sentences(choice.value, choice.detail)
    return msg("{label} ({more})", label=choice.label, more=more) if more.parts else choice.label


def _buttons(labels: Mapping[Button, Words]) -> Words | None:
    named = [
        msg("{button} for “{label}”", button=name, label=labels[key]) for key, name in _BUTTONS.items() if key in labels
    ]
    return msg("Buttons: {buttons}.", buttons=listed(*named)) if named else None
