"""Presses, tables and time go in; events and a page come out."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from tablekit.core.buttons import Button, Press
from tablekit.core.errors import IllegalMoveError
from tablekit.core.event import Cue, Event, remark
from tablekit.core.game import Context, Game
from tablekit.core.match import SavedMatch, Setup
from tablekit.core.menu import Choice, Menu
from tablekit.core.message import Words, msg, sentences
from tablekit.core.option import Settings, Values, defaults
from tablekit.core.table import Table
from tablekit.kiosk.menus import OpenMenu, option_choice
from tablekit.kiosk.options import TABLE_OPTIONS
from tablekit.kiosk.play import Play


class Kiosk:
    def __init__(self, games: Sequence[Game], settings: Settings, seed: int = 0) -> None:
        self.games = tuple(games)
        self.settings = settings
        self.context = Context()
        self.record_of: Callable[[str], int] = lambda game_id: 0
        self.play: Play | None = None
        self.marked_game = 0
        self.lesson: tuple[Game, int] | None = None
        self.troubles: dict[str, Words] = {}  # what is wrong with the kit itself, by the part that says so
        self._table_values = {game.id: defaults(game.table_options) for game in games}
        self._menus: list[OpenMenu] = []
        self._question: OpenMenu | None = None
        self._table = Table()
        self._random = random.Random(seed)
        self._events: list[Event] = []
        self._last_said: Words | None = None
        self._moves_seen = 0
        self._now_s = 0.0

    @property
    def menu(self) -> OpenMenu | None:
        """The menu that the buttons work now."""
        return self._menus[-1] if self._menus else self._question

    def start(self, game: Game, values: Values, now_s: float, recorded: bool = False) -> None:
        settled = {**defaults(game.table_options), **self.settings[game.deck.id], **values}
        self.resume(SavedMatch(Setup(game.id, settled, self._random.getrandbits(31), recorded), (), 0), now_s)

    def resume(self, saved: SavedMatch, now_s: float) -> None:
        self._now_s = now_s
        game = next(game for game in self.games if game.id == saved.setup.game_id)
        self.context.record = self.record_of(game.id)
        self.play = Play(game, saved, self.context, now_s)
        self.marked_game = self.games.index(game)
        self._menus.clear()
        self.see(self._table, now_s)
        if not self._question:
            self._say(self.play.referee.describe())

    def offer_to_resume(self, game: Game, saved: SavedMatch) -> None:
        choices = [
            Choice(msg("Go on from where we were"), lambda: self.resume(saved, self._now_s)),
            Choice(msg("Start something new"), self._say_title),
        ]
        self._open(Menu("resume", msg("{game} was interrupted", game=game.name), lambda: choices))

    def report(self, part: str, trouble: Words | None) -> None:
        if trouble is None:
            self.troubles.pop(part, None)
            return
        if part not in self.troubles:
            self._events.append(remark(trouble, Cue.WARNING))
        self.troubles[part] = trouble

    def see(self, table: Table, now_s: float) -> None:
        """An empty `Table()` means that there is no camera."""
        self._table, self._now_s = table, now_s
        if self.play:
            self.play.see(table, now_s)
            self._catch_up()

    def tick(self, now_s: float) -> None:
        self._now_s = now_s
        self.context.calm = bool(self.settings["table"]["reduced_motion"])
        if self.play:
            self.play.referee.tick(now_s)
            self._catch_up()

    def press(self, press: Press, now_s: float) -> None:
        self.tick(now_s)
        if press.held and press.button is Button.HOURGLASS:
            self._events.append(remark(self._last_said))
        elif press.held and press.button is Button.BACK and self.play:
            self.lesson = None
            self._menus.clear()
            self._open(self._table_menu(self.play))
        elif self.lesson:
            self._turn_lesson(*self.lesson, press.button)
        elif self.menu and not (press.button is Button.BACK and not self._menus):
            if press.player is None:
                self._work_menu(self.menu, press.button)
        elif self.play:
            self._pass_to_game(self.play, press)
        else:
            self._work_title(press.button)
        self._catch_up()

    def pick(self, index: int, now_s: float) -> None:
        """A touch on a choice."""
        self.tick(now_s)
        if self.lesson:
            return
        if self.menu and index < len(self.menu.choices()):
            self.menu.marked = index
            self._work_menu(self.menu, Button.A)
        elif not self.menu and not self.play and index < len(self.games):
            self.marked_game = index
            self._work_title(Button.A)
        self._catch_up()

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        self._last_said = next((event.words for event in reversed(events) if event.words), self._last_said)
        return events

    def leave_game(self) -> None:
        self.play, self._question, self.lesson = None, None, None
        self._menus.clear()
        self.context.used_topics.clear()
        self._say_title()

    def _catch_up(self) -> None:
        if not self.play:
            return
        self._events += self.play.match.take_news()
        if len(self.play.match.steps) != self._moves_seen:
            # The game has moved on, and what an open menu offers may no longer be so.
            self._moves_seen = len(self.play.match.steps)
            self._menus.clear()
        asked = self.play.referee.question()
        if asked is None:
            self._question = None
        elif self._question and self._question.menu.id == asked.id:
            self._question.menu = asked
        else:
            self._question = OpenMenu(asked, asked.marked)
            self._say(self._question.spoken(with_title=True))

    def _pass_to_game(self, play: Play, press: Press) -> None:
        if press.button is Button.BACK and self._question and not play.match.steps and not play.match.setup.recorded:
            self.leave_game()
        else:
            play.referee.press(press, self._now_s)

    def _work_title(self, button: Button) -> None:
        if button is Button.A:
            self._open(self._setup_menu(self.games[self.marked_game]))
        elif button is Button.BACK:
            self._open(self._settings_menu())
        else:
            self.marked_game = (self.marked_game + (1 if button is Button.B else -1)) % len(self.games)
            self._say_title()

    def _work_menu(self, opened: OpenMenu, button: Button) -> None:
        if button is Button.A:
            self._choose(opened)
        elif button is Button.BACK:
            self._menus.pop()
            self._say_place()
        else:
            opened.marked += 1 if button is Button.B else -1
            self._say(opened.spoken())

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
            self._menus.pop()
            self._say_place()
        elif not choice.stays:
            self._menus.clear()
        elif choice.value and not self.lesson:
            self._say(opened.spoken())

    def _turn_lesson(self, game: Game, index: int, button: Button) -> None:
        index += -1 if button is Button.HOURGLASS else 1
        if button is Button.BACK or not 0 <= index < len(game.lessons):
            self.lesson = None
            self._say_place()
        else:
            self._teach(game, index)

    def _teach(self, game: Game, index: int = 0) -> None:
        self.lesson = (game, index)
        self._say(sentences(msg("{words}.", words=game.lessons[index].title), game.lessons[index].words))

    def _setup_menu(self, game: Game) -> Menu:
        values = self._table_values[game.id]

        def choices() -> list[Choice]:
            objection = game.objection({**self.settings[game.deck.id], **values})
            if objection:
                first = Choice(
                    msg("Too many cards to start"), partial(self._say, objection), detail=objection, stays=True
                )
            else:
                first = Choice(msg("Start"), lambda: self.start(game, values, self._now_s))
            rules = [Choice(msg("House rules"), partial(self._rules_menu, game))] if game.deck.house_rules else []
            return [
                first,
                *(option_choice(option, values) for option in game.table_options),
                self._lessons(game),
                *rules,
            ]

        return Menu("setup", game.name, choices)

    def _rules_menu(self, game: Game) -> Menu:
        def choices() -> list[Choice]:
            return [option_choice(option, self.settings[game.deck.id]) for option in game.deck.house_rules]

        return Menu("rules", msg("House rules"), choices)

    def _settings_menu(self) -> Menu:
        def choices() -> list[Choice]:
            return [option_choice(option, self.settings["table"]) for option in TABLE_OPTIONS]

        return Menu("settings", msg("Settings"), choices)

    def _table_menu(self, play: Play) -> Menu:
        def choices() -> list[Choice]:
            return [
                *play.referee.corrections(),
                self._lessons(play.game),
                Choice(msg("Quit the game"), self._quit_menu),
            ]

        return Menu("table", msg("Table menu"), choices)

    def _quit_menu(self) -> Menu:
        choices = [Choice(msg("Yes, quit"), self.leave_game), Choice(msg("No, play on"), lambda: None)]
        return Menu("quit", msg("Quit the game?"), lambda: choices)

    def _lessons(self, game: Game) -> Choice:
        return Choice(msg("How to play"), partial(self._teach, game), stays=True)

    def _open(self, menu: Menu) -> None:
        self._menus.append(OpenMenu(menu, menu.marked))
        self._say(self._menus[-1].spoken(with_title=True))

    def _say_place(self) -> None:
        if self.menu:
            self._say(self.menu.spoken(with_title=True))
        elif not self.play:
            self._say_title()

    def _say_title(self) -> None:
        game = self.games[self.marked_game]
        self._say(sentences(msg("{words}.", words=game.name), game.blurb))

    def _say(self, words: Words) -> None:
        self._events.append(remark(words))
