import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from tablekit.engine.evening import Evening
from tablekit.engine.event import Cue, Event, question, remark
from tablekit.engine.game import PLAYERS, Game
from tablekit.engine.match import SIMULATED, SavedMatch, Setup
from tablekit.engine.option import Option, Settings, Value, Values, changed, defaults, frozen
from tablekit.engine.party import Party
from tablekit.engine.referee import Context
from tablekit.engine.topic import TopicPack
from tablekit.kiosk.activities.activity import Activity
from tablekit.kiosk.activities.deck_check import Findings
from tablekit.kiosk.camera_list import CameraList
from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.flow.open_menu import OpenMenu, option_choice
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.flow.timers import IdleTimer, StaffCall
from tablekit.kiosk.flow.title import Title
from tablekit.kiosk.options import packs_off
from tablekit.kiosk.services import Services
from tablekit.table.table import Table
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, sentences, with_names

RESUME_MENU = "resume"


class KioskState:
    """What the kiosk has open: a game, menus or an activity. The menus change it through these methods."""

    def __init__(self, games: Sequence[Game], settings: Settings, services: Services, seed: int = 0) -> None:
        self.games = tuple(games)
        # Both are replaced whole, never changed.
        self.own_settings = frozen(settings)  # the café's, which are saved
        self.settings = self.own_settings  # with what the guests have changed for their sitting
        self.deck_checks: Mapping[str, Findings] = {}  # the last of each set; it is replaced whole
        self.learned_decks: Mapping[str, frozenset[str]] = {}  # the cards that each has
        self.owner_packs: tuple[TopicPack, ...] = ()
        self.services = services
        self.has_pages = False  # they are served once a PIN is set, or a code is asked for
        self.join_address: str | None = None  # while they are
        self.may_choose_a_rig = False  # the command has left that to the screen
        self.named_camera: str | None = None  # as the setting `use` would have it
        self.awaits_a_phone = False  # to be the camera
        self.fingerprints: tuple[str, ...] = ()  # of their certificate, and of the one that phones may install
        self.is_in_a_cafe = False  # it has joined a floor
        self.cameras: CameraList | None = None  # if the rig has a choice of them
        self.staff_call = StaffCall()
        self.context = Context()
        self.play: Play | None = None
        self.activity: Activity | None = None
        self.troubles: dict[str, Words] = {}  # what is wrong with the kit itself, by the part that says so
        self.idle_timer = IdleTimer()
        self.now_s = 0.0
        self.title = Title(self.games, lambda: self.settings["games"])
        self._table_values: dict[str, dict[str, Value]] = {game.id: {} for game in games}
        self._pooled: list[TopicPack] = []
        self._guest_changes: Settings = {}
        self._menus: list[OpenMenu] = []
        self._question: OpenMenu | None = None
        self._table = Table()
        self._random = random.Random(seed)
        self._events: list[Event] = []
        self._last_said: Words | None = None
        self._activity_said: Words | None = None
        self._moves_seen = 0

    @property
    def menu(self) -> OpenMenu | None:
        """The menu that the buttons work now."""
        return self._menus[-1] if self._menus else self._question

    @property
    def is_asking(self) -> bool:
        """The menu is the game's own question, which `back` does not close."""
        return bool(self._question and not self._menus)

    @property
    def has_a_game(self) -> bool:
        """In play, or waiting to be resumed."""
        return bool(self.play or (self.menu and self.menu.menu.id == RESUME_MENU))

    @property
    def chosen_deck(self) -> str:
        """The name of the learned deck that is in use, if there is one."""
        wanted = str(self.settings["table"]["deck"]).casefold()
        return next((name for name in self.learned_decks if name.casefold() == wanted), "")

    @property
    def other_language(self) -> tuple[str, str]:
        """The code and the name of the next one."""
        codes = list(self.services.languages)
        code = codes[(codes.index(str(self.settings["table"]["language"])) + 1) % len(codes)]
        return code, self.services.languages[code]

    @property
    def languages(self) -> tuple[str, ...]:
        """The table's, and any second one for topics."""
        codes = (str(self.settings["table"][key]) for key in ("language", "second_language"))
        return tuple(dict.fromkeys(filter(None, codes)))

    def set_own_settings(self, settings: Settings) -> None:
        """A value that staff have just changed overrides the guests'."""
        self._guest_changes = {
            name: {key: value for key, value in values.items() if settings[name][key] == self.own_settings[name][key]}
            for name, values in self._guest_changes.items()
        }
        self.own_settings, self.settings = settings, changed(settings, self._guest_changes)

    def change_settings(self, section: str, values: Values) -> None:
        self.set_own_settings(changed(self.own_settings, {section: values}))

    def change_as_guest(self, section: str, values: Values) -> None:
        """With no PIN there are no staff, so the change is for good."""
        if self.services.pin and self.services.pin.is_set:
            self._guest_changes = changed(self._guest_changes, {section: values})
            self.set_own_settings(self.own_settings)
        else:
            self.change_settings(section, values)

    def end_sitting(self) -> None:
        """Puts back the café's own settings. The evening's tally is kept for longer: see `end_evening`."""
        if self._guest_changes:
            self._guest_changes, self.settings = {}, self.own_settings

    def setting_choices(self, section: str, options: Iterable[Option], for_staff: bool = False) -> list[Choice]:
        change = partial(self.change_settings if for_staff else self.change_as_guest, section)
        return [option_choice(each, self.settings[section], change) for each in options]

    def start(self, game: Game, values: Values, now_s: float, is_replay: bool = False) -> None:
        settled = {**defaults(game.table_options), **self.settings[game.house_rules.section], **values}
        settled |= {SIMULATED: True} if self.context.is_simulated else {}
        self.resume(SavedMatch(Setup(game.id, settled, self._random.getrandbits(31), is_replay), (), 0), now_s)

    def resume(self, saved: SavedMatch, now_s: float) -> None:
        game = next(game for game in self.games if game.id == saved.setup.game_id)
        self._pool_topics(game)
        self.context.record = self.services.record_of(game.id)
        self.play = Play(game, saved, self.context, now_s, self.services.log_fault)
        self._close_question()
        self._menus.clear()
        self.idle_timer.note_activity(now_s)
        self.see(self._table, now_s)
        if not self._question:
            self.say(self.play.describe())

    def leave_game(self, is_silent: bool = False) -> None:
        if play := self.play:
            self._add_rounds(play)
            self._carry_over(play.game, {**play.match.setup.values, **play.referee.table_values()})
        self.play, self.activity = None, None
        self._close_question()
        self._menus.clear()
        if not is_silent:
            self._say_place()

    def add_to_evening(self, saved: SavedMatch) -> None:
        """A match that was played before the kit last started."""
        game = next(game for game in self.games if game.id == saved.setup.game_id)
        self._add_rounds(Play(game, saved, self.context, 0, self.services.log_fault))

    def end_evening(self) -> None:
        self.context.evening, self.join_address = Evening(), None

    def evening_so_far(self) -> Evening:
        """With the rounds of the game in play."""
        evening, play = self.context.evening, self.play
        if not play:
            return evening
        return replace(
            evening,
            rounds=[*evening.rounds, *play.referee.finished_rounds()],
            played=[*evening.played, *play.played_rounds()],
        )

    def change_party(self, party: Party) -> None:
        """The next game's number of players follows the names, unless more are playing than have names."""
        before, count = len(self.context.evening.party.guests), len(party.guests)
        self.context.evening.party = party
        for game in self.games:
            for option in (each for each in game.table_options if each.key == PLAYERS.key and each.allows(count)):
                values = self._table_values[game.id]
                if count != before and int(values.get(option.key, option.default)) <= max(count, before):
                    values[option.key] = count

    def named(self, words: Words) -> Words:
        return with_names(words, self.context.evening.party.names)

    def table_values(self, game: Game) -> dict[str, Value]:
        """The answers that its set-up starts from."""
        return self._table_values[game.id]

    def packs_on_offer(self, game: Game) -> list[TopicPack]:
        """Those that staff have not switched off."""
        packs = (*game.topic_packs, *self.owner_packs) if game.topic_packs else ()
        return [pack for pack in packs if pack.topics and pack.id not in packs_off(self.settings["table"])]

    def chosen_packs(self, game: Game) -> list[TopicPack]:
        """Those that the table wants, or all on offer if staff have since switched those off."""
        offered = self.packs_on_offer(game)
        return [pack for pack in offered if pack.id not in self.context.evening.packs_left_out] or offered

    def begin(self, activity: Activity) -> None:
        self.activity, activity.table, self._activity_said = activity, self._table, None

    def begin_for_staff(self, activity: Activity) -> None:
        """From the staff page, so any menu that guests had open is closed."""
        self._menus.clear()
        self.idle_timer.note_activity(self.now_s)
        self.begin(activity)

    def open_menu(self, menu: Menu) -> None:
        self._open(menu)

    def close_menu(self) -> None:
        self._menus.pop()

    def say(self, words: Words) -> None:
        self._events.append(remark(words))

    def report(self, part: str, trouble: Words | None) -> None:
        if trouble is None:
            self.troubles.pop(part, None)
            return
        if part not in self.troubles:
            self._events.append(remark(trouble, Cue.WARNING))
        self.troubles[part] = trouble

    def see(self, table: Table, now_s: float) -> None:
        """An empty `Table()` means that there is no camera."""
        have_cards_changed = {card.key for card in table.cards} != {card.key for card in self._table.cards}
        self._table, self.now_s = table, now_s
        if have_cards_changed and (self.play or self.activity):
            self.idle_timer.note_activity(now_s)
        if self.activity:
            self.activity.table = table
        if self.play:
            self.play.see(table, now_s)
        self._catch_up()

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        # Everything said at one moment is repeated together: the last card and the result, for one.
        if said := [event.words for event in events if event.words and not event.is_quiet]:
            self._last_said = said[0] if len(said) == 1 else sentences(*said)
        return events

    def _add_rounds(self, play: Play) -> None:
        if played := play.played_rounds():
            self.context.evening.rounds += play.referee.finished_rounds()
            self.context.evening.played += played
            self.context.evening.matches.append(play.saved())

    def _pool_topics(self, game: Game) -> None:
        """Keeps the same tuple until the packs change, since a referee shuffles each new one afresh."""
        packs = self.chosen_packs(game)
        if len(packs) != len(self._pooled) or any(new is not old for new, old in zip(packs, self._pooled, strict=True)):
            self._pooled = packs
            self.context.topics = tuple(dict.fromkeys(topic for pack in packs for topic in pack.topics))

    def _carry_over(self, played: Game, values: Values) -> None:
        """The same people go on to the deck's other games, as far as those allow."""
        for game in (game for game in self.games if game.deck is played.deck):
            for option in (option for option in game.table_options if option.key == PLAYERS.key):
                if option.allows(values[option.key]):
                    self._table_values[game.id][option.key] = values[option.key]

    def _catch_up(self) -> None:
        """After any input: closes what has ended, opens the game's question, and says what has changed."""
        if self.activity and not self.activity.is_open:
            self.activity = None
            self._say_place()
        elif self.activity and (said := self.activity.spoken()) != self._activity_said:
            self._activity_said = said
            self.say(said)
        if self.play:
            self._follow_game(self.play)

    def _follow_game(self, play: Play) -> None:
        asked = None
        with play.guarded():
            asked = play.referee.question()
        self._events += play.match.take_news()
        if len(play.match.steps) != self._moves_seen:
            # After a move, an open menu may offer stale choices, so it closes.
            self._moves_seen = len(play.match.steps)
            if not any(opened.menu.outlasts_moves for opened in self._menus):
                self._menus.clear()
        if asked is None:
            self._close_question()
        elif self._question and self._question.menu.id == asked.id:
            self._question.menu = asked
        else:
            self._question = _opened(asked)
            self._events.append(question(asked.id, asked.title))
            self.say(self._question.spoken(with_title=True))

    def _close_question(self) -> None:
        if self._question:
            self._question = None
            self._events.append(question(""))

    def _open(self, menu: Menu) -> None:
        self._menus.append(_opened(menu))
        self._say_place()

    def _say_place(self) -> None:
        if self.menu:
            self.say(self.menu.spoken(with_title=True))
        elif not self.play:
            self.say(self.title.spoken())


def _opened(menu: Menu) -> OpenMenu:
    return Keypad(menu) if menu.is_keypad else OpenMenu(menu, menu.marked)
