"""Puts together the page for whatever the kiosk is doing."""

from collections.abc import Mapping
from dataclasses import replace

from tablekit.engine.game import View
from tablekit.kiosk.activities.activity import Activity
from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.pages import common, keypad, table_plan
from tablekit.kiosk.pages.high_contrast import BACKGROUND, high_contrast
from tablekit.kiosk.pages.menu import menu_body
from tablekit.kiosk.pages.title import title_body
from tablekit.ui import page, stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing, Group, Text
from tablekit.ui.menu import MENU_LABELS
from tablekit.ui.message import Words, msg, plural, sentences
from tablekit.ui.page import Page, Spot
from tablekit.ui.palette import GOLD

_HOLD_FOR_MENU = msg("hold for menu")
_BESIDE_PLAN = table_plan.AREA.x + 6


def page_of(kiosk: Kiosk, rig: Words, now_s: float) -> Page:
    shown = _Composer(kiosk, rig).page(now_s)
    if kiosk.settings["table"]["high_contrast"]:
        return replace(shown, drawing=high_contrast(shown.drawing), background=BACKGROUND)
    return shown


class _Composer:
    def __init__(self, kiosk: Kiosk, rig: Words) -> None:
        self._kiosk = kiosk
        self._rig = rig
        self._is_large = bool(kiosk.settings["table"]["large_text"])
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
        return self._with_buttons(
            (*common.header(None, None, self._rig), *body, *advice), labels, spots, msg("and language")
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
        has_plan = self._kiosk.context.has_camera
        # A fault of the kit and the game's hint share one line, so they alternate.
        trouble = None if view.hint and now_s % 10 > 5 else self._trouble
        drawing = (
            *self._game_header(play, view, _BESIDE_PLAN if has_plan else page.WIDTH),
            *(table_plan.diagram(play.referee.scene, play.referee.plan()) if has_plan else ()),
            self._stage(view, common.advice_box(self._is_large).y),
            *common.advice(play.unread or view.trouble or trouble, view.hint, self._is_large),
        )
        return replace(self._with_buttons(drawing, view.labels, back_note=_HOLD_FOR_MENU), moving=view.moving)

    def _keypad(self, opened: Keypad, play: Play) -> Page:
        view, rise = play.view(), common.BODY_BOTTOM + 8 - keypad.KEYS_TOP
        keys, spots = keypad.keys(opened)
        asked = sentences(opened.menu.title, msg("Type another digit, or choose OK.") if opened.typed else None)
        trouble = None if opened.typed else self._trouble
        drawing = (
            *self._game_header(play, view, _BESIDE_PLAN),
            *keypad.typed_digits(opened, table_plan.AREA),
            self._stage(view, common.advice_box(is_large=False).y - rise),
            Group(common.advice(opened.refusal or trouble, asked, is_large=False), 0, -rise),
            *keys,
        )
        back = msg("Erase") if opened.typed else msg("Undo") if self._kiosk.is_asking else msg("Back")
        labels = {**MENU_LABELS, Button.BACK: back}
        return replace(self._with_buttons(drawing, labels, spots, _HOLD_FOR_MENU), moving=view.moving)

    def _game_header(self, play: Play, view: View, width: float) -> Drawing:
        caption = msg("{game} · {status}", game=play.game.name, status=view.status) if view.status else play.game.name
        return common.header(caption, view.headline, self._rig, width)

    def _stage(self, view: View, bottom: float) -> Group:
        scale = min(1, (bottom - 2 - common.STAGE_TOP) / stage.HEIGHT)
        return Group(view.drawing, page.WIDTH * (1 - scale) / 2, common.STAGE_TOP, scale, is_loose=True)

    def _with_buttons(
        self,
        drawing: Drawing,
        labels: Mapping[Button, Words],
        spots: tuple[Spot, ...] = (),
        back_note: Words | None = None,
    ) -> Page:
        bar, bar_spots = common.button_bar(labels, back_note, self._is_large)
        return Page((*drawing, *bar), (*spots, *bar_spots), live_buttons=frozenset(labels))
