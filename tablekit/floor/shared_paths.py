"""The files that a café shares, by their names in a data folder, such as `topics/cakes.csv`."""

from pathlib import Path

from tablekit.errors import BadInputError
from tablekit.storage import decks
from tablekit.storage.files import Home
from tablekit.topics import packs
from tablekit.ui.message import msg


def path_in(home: Home, name: str) -> Path:
    """Raises BadInputError for any name but a pack's or a deck's."""
    folder, _, file = name.partition("/")
    if folder == "decks" and file.endswith(".zip"):
        return decks.deck_path(home, file.removesuffix(".zip"))
    if folder == "topics" and packs.pack_path(home, file).name == file:
        return packs.pack_path(home, file)
    raise BadInputError(msg("{name} cannot be the name of a pack.", name=ascii(name)))


def check_file(name: str, data: bytes) -> None:
    folder, _, file = name.partition("/")
    if folder == "decks":
        decks.parse_deck(data, file.removesuffix(".zip"))
    else:
        packs.parse_stored(data, file)
