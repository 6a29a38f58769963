"""Learned decks. Each is one ZIP file, with a label and a JPEG of each card and a PNG of each tile."""

import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

from tablekit.errors import BadInputError
from tablekit.storage.files import Home, read_bytes, write_safely
from tablekit.storage.moving import copy_aside
from tablekit.table.learned_deck import PICTURE_PX, TILE_PX, LearnedDeck
from tablekit.ui.message import listed, msg

FORMAT = 1
MOST_DECKS = 8
MOST_BYTES = 8_000_000
_LONGEST_NAME = 40
_LABEL, _PNG = "deck.json", b"\x89PNG"
_NAME = re.compile(r"\w([\w '’&+().-]*[\w)])?")
_PICTURE = re.compile(r"([a-z]+/[a-z0-9-]+)\.(jpg|png)")


def deck_files(home: Home) -> list[Path]:
    found = home.decks.glob("*.zip") if home.decks.is_dir() else ()
    return sorted(path for path in found if not path.name.startswith("."))


def name_of(path: Path) -> str:
    # A Mac keeps an accent, or a kana's voicing mark, apart from its letter.
    return unicodedata.normalize("NFC", path.stem)


def deck_path(home: Home, name: str) -> Path:
    """Where a deck is, or would be. Capitals do not matter."""
    name = unicodedata.normalize("NFC", name.strip())
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        words = msg("A deck's name is up to {most} letters, digits, spaces and hyphens.", most=_LONGEST_NAME)
        raise BadInputError(words)
    same = (path for path in deck_files(home) if name_of(path).casefold() == name.casefold())
    return next(same, home.decks / f"{name}.zip")


def load_deck(home: Home, name: str) -> LearnedDeck:
    if (path := deck_path(home, name)).exists():
        return read_deck(path)
    if names := [name_of(path) for path in deck_files(home)]:
        raise BadInputError(msg("No deck is called {name}. The kit has {names}.", name=name, names=listed(*names)))
    raise BadInputError(msg("No deck is called {name}, and none has been learned yet.", name=name))


def load_or_start(home: Home, name: str) -> LearnedDeck:
    if (path := deck_path(home, name)).exists():
        return read_deck(path)
    check_room_for(home, path)
    return LearnedDeck(name_of(path))


def check_room_for(home: Home, path: Path) -> None:
    if not path.exists() and len(deck_files(home)) >= MOST_DECKS:
        raise BadInputError(msg("The kit holds {most} decks at most. Remove one first.", most=MOST_DECKS))


def add_pictures(home: Home, name: str, pictures: dict[str, bytes], without: Collection[str] = ()) -> LearnedDeck:
    """Reads the file again first, to keep what another command has added. What is replaced is kept too."""
    before = load_or_start(home, name)
    if before.pictures.keys() & {*pictures, *without}:
        copy_aside(home, deck_path(home, name), "replaced")
    kept = {card_id: data for card_id, data in before.pictures.items() if card_id not in without}
    deck, buffer = LearnedDeck(before.name, kept | pictures), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(_LABEL, json.dumps({"format": FORMAT}))
        for card_id, data in deck.pictures.items():
            archive.writestr(f"{card_id}.{'png' if data.startswith(_PNG) else 'jpg'}", data)
    write_safely(deck_path(home, name), buffer.getvalue())
    return deck


def read_deck(path: Path) -> LearnedDeck:
    return parse_deck(read_bytes(path, MOST_BYTES), name_of(path))


def parse_deck(data: bytes, name: str) -> LearnedDeck:
    from PIL import Image

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError
            if json.loads(archive.read(_LABEL))["format"] != FORMAT:
                raise BadInputError(msg("A newer tablekit learned the deck {name}. Upgrade to use it.", name=name))
            pictures = {
                known[1]: archive.read(known[0]) for known in map(_PICTURE.fullmatch, archive.namelist()) if known
            }
        for card_id, held in pictures.items():
            with Image.open(io.BytesIO(held), formats=["PNG" if "/zero-" in card_id else "JPEG"]) as picture:
                is_tile = picture.mode == "RGBA" and TILE_PX // 7 < picture.width <= picture.height == TILE_PX
                if not (is_tile if picture.format == "PNG" else picture.size == PICTURE_PX):
                    raise ValueError
                picture.load()
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, LookupError, TypeError, RuntimeError):
        words = msg("The deck {name} is damaged. Restore a backup, or remove it and learn it again.", name=name)
        raise BadInputError(words) from None
    return LearnedDeck(name, pictures)
