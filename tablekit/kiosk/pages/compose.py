"""Puts together the page for whatever the kiosk is doing."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from tablekit.engine.game import View
from tablekit.kiosk.activities.activity import Activity
from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.pages import common, keypad
from tablekit.kiosk.pages.high_contrast import BACKGROUND, high_contrast
from tablekit.kiosk.pages.menu import menu_body
from tablekit.kiosk.pages.play import Style, keypad_screen, play_screen
from tablekit.kiosk.pages.title import join_corner, title_body
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing, Group, Text
from tablekit.ui.menu import MENU_LABELS
from tablekit.ui.message import Words, msg, plural
from tablekit.ui.page import Page, Spot
from tablekit.ui.palette import GOLD

_HOLD_FOR_MENU = msg("hold for menu")


def page_of(kiosk: Kiosk, rig: Words, now_s: float) -> Page:
    shown = _Composer(kiosk, rig).page(now_s)
    if kiosk.context.evening.party.guests:
        shown = replace(shown, drawing=_with_names(shown.drawing, kiosk.named))
    if kiosk.settings["table"]["high_contrast"]:
        return replace(shown, drawing=high_contrast(shown.drawing), background=BACKGROUND)
    return shown


def _with_names(drawing: Drawing, named: Callable[[Words], Words]) -> Drawing:
    """A group that is kept as one picture is left as it is."""
    return tuple(
        replace(shape, words=named(shape.words))
        if isinstance(shape, Text)
        else replace(shape, shapes=_with_names(shape.shapes, named))
        if isinstance(shape, Group) and (shape.is_loose or shape.angle_deg == 180)
        else shape
        for shape in drawing
    )


def _as_in(view: View, shown: Page) -> Page:
    return replace(shown, moving=view.moving, background=view.background or shown.background)


class _Composer:
    def __init__(self, kiosk: Kiosk, rig: Words) -> None:
        self._kiosk = kiosk
        self._rig = rig
        self._is_large = bool(kiosk.settings["table"]["large_text"])
        self._style = Style(rig, self._is_large, bool(kiosk.settings["table"]["both_sides"]), kiosk.languages)
        self._trouble = next(reversed(kiosk.troubles.values()), None)

    def page(self, now_s: float) -> Page:
        kiosk = self._kiosk
        if kiosk.idle_timer.resets_in_s is not None:
            return self._idle_warning(kiosk.idle_timer.resets_in_s)
        if kiosk.activity:
            return self._activity(kiosk.activity)
        if isinstance(kiosk.menu, Keypad) and kiosk.play:
            return self._keypad(kiosk.menu, kiosk.play)
        if kiosk.menu:
            return self._menu(kiosk.menu)
        return self._play(kiosk.play, now_s) if kiosk.play else self._title()

    def _title(self) -> Page:
        games, marked = self._kiosk.title.offered, self._kiosk.title.marked
        body, spots = title_body(games, marked, self._is_large, self._kiosk.other_language[1])
        advice = common.advice(self._trouble, games[marked].blurb if games else None, self._is_large)
        playing = {**MENU_LABELS, Button.A: msg("Play")} if games else {}
        labels = {**playing, Button.BACK: msg("Settings")}
        join, join_spots = join_corner(self._kiosk.join_address) if self._kiosk.has_pages else ((), ())
        return self._with_buttons(
            (*common.header(None, None, self._rig), *body, *join, *advice),
            labels,
            (*spots, *join_spots),
            msg("and language"),
        )

    def _idle_warning(self, left_s: int) -> Page:
        words = plural("The table resets in {n} second.", "The table resets in {n} seconds.", left_s)
        drawing = (*common.header(None, msg("Is anyone there?"), self._rig), Text(words, 60, 130, 680, 240, 60, GOLD))
        return self._with_buttons(drawing, dict.fromkeys(Button, msg("Go on")))

    def _activity(self, activity: Activity) -> Page:
        view = activity.view()
        trouble = self._kiosk.troubles.get("camera") if activity.viewport else None
        drawing = (
            *common.header(view.status, view.headline, self._rig),
            Group(view.drawing, 0, common.STAGE_TOP, is_loose=True),
            *common.advice(trouble or view.trouble, view.hint, is_large=False),
        )
        viewport = activity.viewport and replace(activity.viewport, y=activity.viewport.y + common.STAGE_TOP)
        return replace(self._with_buttons(drawing, view.labels), viewport=viewport)

    def _menu(self, opened: OpenMenu) -> Page:
        play = self._kiosk.play
        advice = common.advice(None if opened.menu.live_note else self._trouble, opened.note, self._is_large)
        if opened.menu.type and isinstance(typed := opened.note, str):
            box = common.advice_box(self._is_large)
            advice = (Text(typed, box.x, box.y, box.width, box.height, box.height, GOLD),)
        bottom = common.advice_box(self._is_large).y - 4 if advice else common.BODY_BOTTOM
        body, spots = menu_body(opened, bottom, self._is_large)
        header = common.header(play.game.name if play else "tablekit", opened.menu.title, self._rig)
        labels = dict(MENU_LABELS)
        if len(opened.choices()) == 1:
            del labels[Button.B], labels[Button.HOURGLASS]
        if play and play.match.steps and self._kiosk.is_asking:
            labels[Button.BACK] = msg("Undo")
        return self._with_buttons((*header, *body, *advice), labels, spots, _HOLD_FOR_MENU if play else None)

    def _play(self, play: Play, now_s: float) -> Page:
        view = play.view()
        # A fault of the kit and the game's hint share one line, so they alternate.
        trouble = None if view.hint and now_s % 10 > 5 else self._trouble
        drawing = play_screen(play, view, self._style, trouble, self._kiosk.context.has_camera)
        return _as_in(view, self._with_buttons(drawing, view.labels, back_note=_HOLD_FOR_MENU))

    def _keypad(self, opened: Keypad, play: Play) -> Page:
        view, (keys, spots) = play.view(), keypad.keys(opened)
        drawing = keypad_screen(opened, play, view, self._style, None if opened.typed else self._trouble)
        back = msg("Erase") if opened.typed else msg("Undo") if self._kiosk.is_asking else msg("Back")
        labels = {**MENU_LABELS, Button.BACK: back}
        return _as_in(view, self._with_buttons((*drawing, *keys), labels, spots, _HOLD_FOR_MENU))

    def _with_buttons(
        self,
        drawing: Drawing,
        labels: Mapping[Button, Words],
        spots: tuple[Spot, ...] = (),
        back_note: Words | None = None,
    ) -> Page:
        bar, bar_spots = common.button_bar(labels, back_note, self._is_large)
        return Page((*drawing, *bar), (*spots, *bar_spots), live_buttons=frozenset(labels))
