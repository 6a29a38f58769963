"""The sections of the settings, gathered from the parts that own them."""

from collections.abc import Iterable

from tablekit.devices.camera_options import CAMERA_OPTIONS
from tablekit.devices.pins import PIN_OPTIONS, wiring_fault
from tablekit.engine.game import Game
from tablekit.engine.option import Sections, Settings
from tablekit.kiosk.options import TABLE_OPTIONS, game_switches, language_option, second_language_option
from tablekit.runtime.network_options import MQTT_OPTIONS, TABLE_NAME, WEB_OPTIONS, name_fault
from tablekit.storage.files import Home
from tablekit.storage.settings import SettingsFile, plain_name
from tablekit.ui.catalogues import languages

_OWN_SECTIONS = ("mqtt", "web", "camera", "pins")
_OWN_TABLE_KEYS = ("name", "rotation", "sound_card")


def sections_for(games: Iterable[Game]) -> Sections:
    games = list(games)
    house_rules = {game.house_rules.section: game.house_rules.options for game in games}
    return {
        "table": (language_option(languages()), second_language_option(languages()), *TABLE_OPTIONS, TABLE_NAME),
        "games": game_switches(games),
        **house_rules,
        "mqtt": MQTT_OPTIONS,
        "web": WEB_OPTIONS,
        "camera": CAMERA_OPTIONS,
        "pins": PIN_OPTIONS,
    }


def settings_file(home: Home, games: Iterable[Game]) -> SettingsFile:
    return SettingsFile(home, sections_for(games), {"pins": wiring_fault, "table": name_fault})


def of_this_kit(settings: Settings) -> Settings:
    """This kit's own hardware, name, address and broker, which another kit's backup must not change."""
    table = {key: settings["table"][key] for key in _OWN_TABLE_KEYS}
    return {"table": table, **{section: settings[section] for section in _OWN_SECTIONS}}


def is_shared(section: str, key: str) -> bool:
    """Whether the floor may set it. It switches packs one by one, and each table chooses its own deck."""
    section, key = plain_name(section), plain_name(key)
    return section not in _OWN_SECTIONS and not (section == "table" and key in (*_OWN_TABLE_KEYS, "deck", "packs_off"))


def shared_sections(games: Iterable[Game]) -> Sections:
    sections = sections_for(games).items()
    shared = {name: tuple(each for each in options if is_shared(name, each.key)) for name, options in sections}
    return {name: options for name, options in shared.items() if options}
