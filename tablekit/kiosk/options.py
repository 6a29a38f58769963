"""The settings of the table itself."""

from collections.abc import Iterable, Mapping

from tablekit.engine.game import Game
from tablekit.engine.option import Option, Values, switch
from tablekit.ui.message import msg

GUEST_OPTIONS = (
    switch("speech", msg("Speech"), True),
    Option("speech_rate", msg("Speed of speech, %"), 100, (80, 100, 130, 160), limits=(50, 250)),
    switch("large_text", msg("Large text"), False),
    switch("high_contrast", msg("High contrast"), False),
    switch("reduced_motion", msg("Less motion"), False),
    switch("both_sides", msg("Face both sides of the table"), False),
)
STAFF_OPTIONS = (
    Option("volume", msg("Volume"), 70, (20, 40, 70, 100), limits=(0, 100)),
    switch("quiet", msg("Quiet mode"), False),
    Option("idle_minutes", msg("Minutes before an idle table resets"), 15, (5, 10, 15, 30, 60), limits=(1, 1440)),
    Option("rotation", msg("Turn the picture clockwise, degrees"), 0, (0, 90, 180, 270)),
)
_SOUND_CARD = Option("sound_card", msg("Sound card, as the doctor names it; empty for USB, or else HDMI"), "")
_DECK = Option("deck", msg("The learned deck to play with; empty for the printed cards"), "")
_PACKS_OFF = Option("packs_off", msg("Topic packs that are switched off, with / between them"), "")
TABLE_OPTIONS = (*GUEST_OPTIONS, *STAFF_OPTIONS, _SOUND_CARD, _DECK, _PACKS_OFF)


def language_option(names: Mapping[str, str]) -> Option:
    return Option("language", msg("Language"), "en", tuple(names), names=tuple(names.values()))


def second_language_option(names: Mapping[str, str]) -> Option:
    return Option("second_language", msg("Topics also in"), "", ("", *names), names=(msg("None"), *names.values()))


def game_switch(game: Game) -> Option:
    return switch(game.id.replace("-", "_"), game.name, True)


def game_switches(games: Iterable[Game]) -> tuple[Option, ...]:
    return tuple(map(game_switch, games))


def packs_off(table: Values) -> set[str]:
    # No file's name holds a slash.
    return {pack_id.strip() for pack_id in str(table[_PACKS_OFF.key]).split("/")} - {""}


def with_pack_switched(table: Values, pack_id: str, is_on: bool) -> Values:
    """The change to make to the table's settings."""
    return {_PACKS_OFF.key: "/".join(sorted(packs_off(table) - {pack_id} | (set() if is_on else {pack_id})))}
