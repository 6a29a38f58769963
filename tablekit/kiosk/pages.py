"""Puts together the page for whatever the kiosk is doing."""

from collections.abc import Mapping

from tablekit.core import page
from tablekit.core.buttons import Button
from tablekit.core.drawing import Drawing, Group, Text
from tablekit.core.game import Game
from tablekit.core.message import Words, msg
from tablekit.core.page import Page, Spot
from tablekit.core.palette import CREAM
from tablekit.kiosk import chrome, diagram
from tablekit.kiosk.kiosk import Kiosk
from tablekit.kiosk.menu_page import menu_body
from tablekit.kiosk.menus import OpenMenu
from tablekit.kiosk.play import Play
from tablekit.kiosk.title_page import title_body

_HOLD_FOR_MENU = msg("hold for menu")


def page_of(kiosk: Kiosk, rig: Words, now_s: float) -> Page:
    trouble = next(iter(kiosk.troubles.values()), None)
    if kiosk.lesson:
        return _lesson_page(*kiosk.lesson, rig)
    if kiosk.menu:
        return _menu_page(kiosk.menu, kiosk.play, rig, trouble)
    if kiosk.play:
        return _play_page(kiosk.play, rig, trouble, now_s)
    body, spots = title_body(kiosk.games, kiosk.marked_game)
    drawing = (*chrome.header(None, None, rig), *body, *chrome.advice(trouble, kiosk.games[kiosk.marked_game].blurb))
    return _with_buttons(drawing, {**chrome.MENU_LABELS, Button.A: msg("Play"), Button.BACK: msg("Settings")}, spots)


def _lesson_page(game: Game, index: int, rig: Words) -> Page:
    lesson = game.lessons[index]
    caption = msg("How to play · {page} of {pages}", page=index + 1, pages=len(game.lessons))
    drawing = (
        *chrome.header(caption, lesson.title, rig),
        Group(lesson.picture, page.WIDTH / 2, 206),
        Text(lesson.words, 28, 312, page.WIDTH - 56, 104, 29, CREAM),
    )
    onward = msg("Next") if index + 1 < len(game.lessons) else msg("Done")
    return _with_buttons(drawing, {**chrome.MENU_LABELS, Button.A: onward, Button.B: onward})


def _menu_page(opened: OpenMenu, play: Play | None, rig: Words, trouble: Words | None) -> Page:
    advice = chrome.advice(trouble, opened.menu.note)
    body, spots = menu_body(opened, chrome.BODY_BOTTOM - (52 if advice else 0))
    drawing = (*chrome.header(play.game.name if play else "tablekit", opened.menu.title, rig), *body, *advice)
    return _with_buttons(drawing, chrome.MENU_LABELS, spots, _HOLD_FOR_MENU if play else None)


def _play_page(play: Play, rig: Words, trouble: Words | None, now_s: float) -> Page:
    view = play.referee.view(now_s)
    unread = next((diagram.CAUSES[thing.cause] for row in play.scene.rows for thing in row.unread), None)
    caption = msg("{game} · {status}", game=play.game.name, status=view.status) if view.status else play.game.name
    drawing = (
        *chrome.header(caption, view.headline, rig, diagram.AREA.x + 6),
        *diagram.diagram(play.scene),
        Group(view.drawing, 0, chrome.STAGE_TOP, is_loose=True),
        *chrome.advice(unread or view.trouble or trouble, view.hint),
    )
    return _with_buttons(drawing, view.labels, hold_back=_HOLD_FOR_MENU, moving=view.moving)


def _with_buttons(
    drawing: Drawing,
    labels: Mapping[Button, Words],
    spots: tuple[Spot, ...] = (),
    hold_back: Words | None = None,
    moving: bool = False,
) -> Page:
    bar, bar_spots = chrome.button_bar(labels, hold_back)
    return Page((*drawing, *bar), (*spots, *bar_spots), moving, frozenset(labels))
