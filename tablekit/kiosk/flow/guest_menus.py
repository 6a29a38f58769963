"""The menus that anyone may open: setting up a game, the table menu, and settings."""

from collections.abc import Sequence
from functools import partial

from tablekit.engine.evening import RecapLine
from tablekit.engine.game import Game
from tablekit.engine.match import SavedMatch
from tablekit.engine.option import Value, defaults
from tablekit.engine.recap import recap_of
from tablekit.kiosk.activities.help import HowToPlay
from tablekit.kiosk.activities.qr_code import JOIN, CameraCode, JoinCode, RecapCode
from tablekit.kiosk.activities.recap import RecapScreen
from tablekit.kiosk.flow.deck_menus import deck_choice
from tablekit.kiosk.flow.first_run import rig_choice
from tablekit.kiosk.flow.name_menus import names_choice
from tablekit.kiosk.flow.open_menu import option_choice
from tablekit.kiosk.flow.pack_menus import packs_choice
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.flow.staff_menus import staff_entrance
from tablekit.kiosk.flow.state import RESUME_MENU, KioskState
from tablekit.kiosk.flow.timers import CALL_STAFF
from tablekit.kiosk.options import GUEST_OPTIONS, language_option, second_language_option
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import msg

TABLE_MENU = "table"


def setup_menu(kiosk: KioskState, game: Game, values: dict[str, Value]) -> Menu:
    """`values` keeps the answers for the next game. A house rule that is asked here stays in the settings."""
    section, house_rules = game.house_rules.section, game.house_rules.options
    saved_options = [option for option in game.table_options if option in house_rules]
    match_options = [option for option in game.table_options if option not in saved_options]
    values |= defaults(tuple(match_options)) | values

    def rules() -> list[Choice]:
        return kiosk.setting_choices(section, (option for option in house_rules if option not in saved_options))

    def suggested() -> list[Choice]:
        if (better := game.suggestion({**kiosk.settings[section], **values})) is None:
            return []
        return [
            Choice(better.label, lambda: kiosk.start(game, {**values, **better.values}, kiosk.now_s), None, better.why)
        ]

    def choices() -> list[Choice]:
        first = Choice(msg("Start"), lambda: kiosk.start(game, values, kiosk.now_s))
        if objection := game.objection({**kiosk.settings[section], **values}):
            first = Choice(msg("Cannot start"), partial(kiosk.say, objection), detail=objection, stays=True)
        asked = [
            *(option_choice(option, values, values.update) for option in match_options),
            *kiosk.setting_choices(section, saved_options),
        ]
        last = [Choice(msg("House rules"), lambda: Menu("rules", msg("House rules"), rules))] if rules() else []
        return [
            first,
            *suggested(),
            *asked,
            names_choice(kiosk),
            *packs_choice(kiosk, game),
            *deck_choice(kiosk, game.deck),
            *_lessons(kiosk, game),
            *last,
        ]

    return Menu("setup", game.name, choices)


def settings_menu(kiosk: KioskState) -> Menu:
    def choices() -> list[Choice]:
        # The staff's tools show the camera's picture, so they stay shut while cards are secret.
        staff = [] if kiosk.play else [Choice(msg("Staff"), partial(staff_entrance, kiosk))]
        rig = [] if kiosk.play or (kiosk.services.pin and kiosk.services.pin.is_set) else rig_choice(kiosk)
        languages = kiosk.services.languages
        options = (language_option(languages), *GUEST_OPTIONS, second_language_option(languages))
        first, *others = kiosk.setting_choices("table", options)
        return [first, *([] if kiosk.play else _call(kiosk)), *_companion(kiosk), *others, *rig, *staff]

    return Menu("settings", msg("Settings"), choices, outlasts_moves=True)


def table_menu(kiosk: KioskState, play: Play) -> Menu:
    def choices() -> list[Choice]:
        return [
            *play.referee.corrections(),
            Choice(msg("Describe the table"), lambda: _description(play)),
            *[names_choice(kiosk)] * (not play.match.setup.is_replay),
            *_lessons(kiosk, play.game),
            Choice(msg("Settings"), partial(settings_menu, kiosk)),
            Choice(msg("Quit the game"), partial(_quit_menu, kiosk, play)),
            *_call(kiosk),
        ]

    return Menu(TABLE_MENU, msg("Table menu"), choices)


def resume_menu(kiosk: KioskState, game: Game, saved: SavedMatch) -> Menu:
    choices = [
        Choice(msg("Go on from where we were"), lambda: kiosk.resume(saved, kiosk.now_s)),
        Choice(msg("Start something new"), kiosk.leave_game),
    ]
    return Menu(RESUME_MENU, msg("{game} was interrupted", game=game.name), lambda: choices)


def _description(play: Play) -> Menu:
    choices = [Choice(msg("Done"), lambda: None)]
    return Menu("describe", msg("The table"), lambda: choices, text=play.describe())


def _quit_menu(kiosk: KioskState, play: Play) -> Menu:
    def leave() -> None:
        evening = kiosk.evening_so_far()
        has_news = not play.match.setup.is_replay and any(each.game == play.game.name for each in evening.played)
        lines = recap_of(evening, kiosk.games).lines if has_news else ()
        kiosk.leave_game(is_silent=bool(lines))
        if lines:
            show_recap(lines)

    def show_recap(lines: Sequence[RecapLine]) -> None:
        def show_code() -> None:
            kiosk.begin(RecapCode(partial(show_recap, lines)))

        kiosk.begin(RecapScreen(lines, kiosk.end_evening, show_code if kiosk.has_pages else None))

    choices = [Choice(msg("Yes, quit"), leave), Choice(msg("No, play on"), lambda: None)]
    return Menu("quit", msg("Quit the game?"), lambda: choices, outlasts_moves=True)


def _lessons(kiosk: KioskState, game: Game) -> list[Choice]:
    return [Choice(msg("How to play"), lambda: kiosk.begin(HowToPlay(game)), stays=True)] if game.lessons else []


def _call(kiosk: KioskState) -> list[Choice]:
    def call() -> Menu:
        kiosk.close_menu()
        return kiosk.staff_call.begin(kiosk.now_s)

    return [Choice(CALL_STAFF, call)] if kiosk.staff_call.is_offered else []


def _companion(kiosk: KioskState) -> list[Choice]:
    camera = Choice(msg("Make a phone the camera"), lambda: kiosk.begin(CameraCode()))
    companion = Choice(JOIN, lambda: kiosk.begin(JoinCode()), stays=True)
    return [*[camera] * kiosk.awaits_a_phone, *[companion] * kiosk.has_pages]
