from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from tablekit.engine.evening import Evening
from tablekit.engine.event import REPEAT, Cue, Event, remark
from tablekit.engine.game import Game
from tablekit.engine.match import SavedMatch
from tablekit.errors import IllegalMoveError
from tablekit.kiosk.activities.qr_code import JoinCode
from tablekit.kiosk.flow import guest_menus
from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.flow.state import KioskState
from tablekit.kiosk.flow.title import JOIN_CODE, OTHER_LANGUAGE
from tablekit.ui.buttons import Button, Digit, Press
from tablekit.ui.message import msg

_IDLE_MENU_S = 120  # an open staff menu, or a guest's language, is not left for the next guest


class Kiosk(KioskState):
    """Sends each press to the game, the menu or the activity that is open, and resets a table that is left alone."""

    def offer_to_resume(self, game: Game, saved: SavedMatch) -> None:
        self._open(guest_menus.resume_menu(self, game, saved))

    def tick(self, now_s: float) -> None:
        self.now_s = now_s
        self.context.calm = bool(self.settings["table"]["reduced_motion"])
        self.context.languages = self.languages
        if self.play:
            self._pool_topics(self.play.game)
            with self.play.guarded():
                self.play.referee.tick(now_s)
        self._check_idle()
        self._catch_up()

    def press(self, press: Press | Digit, now_s: float) -> None:
        if self._wakes(now_s):
            return
        with self._guarded():
            self._send(press)
        self._catch_up()

    def _guarded(self) -> AbstractContextManager[None]:
        return self.play.guarded() if self.play else nullcontext()

    def _send(self, press: Press | Digit) -> None:
        if isinstance(press, Digit):
            self._type(press.text)
        elif press.held and press.button is Button.HOURGLASS:
            self._events.append(Event(REPEAT, words=self._last_said or self.title.spoken()))
        elif press.held and press.button is Button.BACK and self.play:
            self.activity = None
            self._menus.clear()
            self._open(guest_menus.table_menu(self, self.play))
        elif self.activity:
            self.activity.press(press.button)
        elif isinstance(self.menu, Keypad) and self.menu.typed and press.button is Button.BACK:
            self.menu.erase()
        elif self.menu and self.menu.menu.erase and press.button is Button.BACK and self.menu.menu.erase():
            return
        elif self.menu and not (self.is_asking and press.button is Button.BACK):
            if press.player is None:
                self._work_menu(self.menu, press.button, press.is_vertical)
        elif self.play:
            self._pass_to_game(self.play, press)
        else:
            self._work_title(press.button)

    def pick(self, index: int, now_s: float) -> None:
        """A touch on a choice."""
        if self._wakes(now_s) or self.activity:
            return
        if self.menu and index < len(self.menu.choices()):
            self.menu.marked = index
            with self._guarded():
                self._work_menu(self.menu, Button.A)
        elif not self.menu and not self.play and index == OTHER_LANGUAGE:
            self.change_as_guest("table", {"language": self.other_language[0]})
            self._say_place()
        elif not self.menu and not self.play and index == JOIN_CODE:
            self.begin(JoinCode())
        elif not self.menu and not self.play:
            self.title.mark(index)
            self._work_title(Button.A)
        self._catch_up()

    def _wakes(self, now_s: float) -> bool:
        """Notes the press. Returns True if all that it does is dismiss the idle warning."""
        self.tick(now_s)
        was_warned = self.idle_timer.resets_in_s is not None
        self.idle_timer.note_activity(now_s)
        return was_warned

    def _check_idle(self) -> None:
        idle_timer, now_s = self.idle_timer, self.now_s
        is_in_use = self.has_a_game or self.activity
        if self.play and self.play.match.setup.is_replay:
            return
        reset_s = 60 * int(self.settings["table"]["idle_minutes"])
        if not is_in_use and not self.menu:
            if idle_timer.idle_s(now_s) > _IDLE_MENU_S:
                self.end_sitting()
            if idle_timer.idle_s(now_s) > reset_s and self.context.evening != Evening():
                self.end_evening()
            return
        if self.activity and not self.has_a_game and idle_timer.idle_s(now_s) > _IDLE_MENU_S:
            self._menus.clear()  # the staff menu may lie under it
        was_warned = idle_timer.resets_in_s is not None
        idle_timer.count_down(reset_s if is_in_use else _IDLE_MENU_S, now_s)
        if idle_timer.resets_in_s == 0:
            idle_timer.note_activity(now_s)
            self.end_sitting()
            self.leave_game()
            if is_in_use:
                self.end_evening()
        elif idle_timer.resets_in_s and not was_warned:
            self._events.append(remark(msg("Is anyone there? Press a button to go on."), Cue.WARNING))

    def _pass_to_game(self, play: Play, press: Press) -> None:
        if press.button is Button.BACK and self._question and not play.match.steps and not play.match.setup.is_replay:
            self.leave_game()
        elif press.button is Button.HOURGLASS and (keypad := play.referee.keypad()):
            self._open(keypad)
        else:
            play.referee.press(press, self.now_s)
            if not play.match.has_news and not play.referee.is_about_to_answer:
                # A press always gets an answer. One that changes nothing is told how things stand.
                self.say(play.describe())

    def _type(self, digit: str) -> None:
        if self.activity:
            return
        if (opened := self.menu) and not opened.menu.number:
            if opened.take_typed(digit):
                self.say(opened.spoken())
            return
        asked = self.menu.menu if self.menu else self.play.referee.keypad() if self.play else None
        if asked and asked.number and not isinstance(self.menu, Keypad):
            self._menus.append(Keypad(asked if asked.is_keypad else replace(asked, choices=list)))
        if isinstance(keypad := self.menu, Keypad):
            keypad.type(digit)
            self._say_typed(keypad)

    def _say_typed(self, keypad: Keypad) -> None:
        if keypad.refusal:
            self._events.append(remark(keypad.refusal, Cue.WARNING))
        elif keypad.typed:
            self.say(keypad.typed)

    def _work_title(self, button: Button) -> None:
        game = self.title.game
        if button is Button.BACK:
            self._open(guest_menus.settings_menu(self))
        elif button is Button.A and game:
            self._open(guest_menus.setup_menu(self, game, self.table_values(game)))
        else:
            self.title.mark(self.title.marked + (1 if button is Button.B else -1))
            self._say_place()

    def _work_menu(self, opened: OpenMenu, button: Button, is_vertical: bool = False) -> None:
        if button is Button.A:
            self._choose(opened)
        elif button is Button.BACK:
            self.close_menu()
            self._say_place()
        else:
            opened.step(1 if button is Button.B else -1, is_vertical)
            self.say(opened.spoken())

    def _choose(self, opened: OpenMenu) -> None:
        choice = opened.choices()[opened.marked]
        try:
            following = choice.action()
        except IllegalMoveError:
            self._menus.clear()
            self._events.append(remark(msg("That cannot be done now."), Cue.WARNING))
            return
        if following:
            self._open(following)
        elif choice.closes:
            del self._menus[-1:]
            self._say_place()
        elif not choice.stays:
            self._menus.clear()
        elif isinstance(opened, Keypad):
            self._say_typed(opened)
        elif choice.value:
            self.say(opened.spoken())
