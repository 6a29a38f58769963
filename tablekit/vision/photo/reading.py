"""Reading one photo, at whatever scale, with nothing known beforehand."""

import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from tablekit.errors import BadInputError
from tablekit.geometry import Point
from tablekit.table.frame import Array
from tablekit.vision.codes.ink import noise_level
from tablekit.vision.codes.locate import Outlines
from tablekit.vision.codes.reader import CardReader, Reading, holds
from tablekit.vision.learned.patch import Picture
from tablekit.vision.photo.hidden_cards import may_hide_a_card
from tablekit.vision.sighting import Sighting

MOST_MEGAPIXELS = 110
LONGEST_SIDE_PX = 32_000
MOST_CARDS = 1000
_FULL_SIZE_SEARCH_UP_TO_PX = 13_000_000
_SMALLEST_LEVEL_PX = 60
# A quick search ends at the halving that shows the smallest card so far this finely: twice as finely as it needs.
_FINE_ENOUGH_PX_PER_MM = 0.95
_SMALLEST_PLAIN_PX = 80_000
_LEAST_CORNER_MM = 7  # it is 9 mm wide, and a hidden card is not much further off than the furthest that shows
_ALWAYS_SEARCHED_PX = 1_000_000
_SQUARES_PX = (9, 22)  # a corner code of any size is within these in some halving
_LEAST_SQUARE_PX = 6


def open_photo(source: Path | BinaryIO, name: str, most_megapixels: int = MOST_MEGAPIXELS) -> Array:
    """Grey pixels, turned as a viewer would show them. The size is checked before any is decoded."""
    return _open(source, name, most_megapixels, "L")


def open_colour_photo(source: Path | BinaryIO, name: str) -> Picture:
    """A learned card is known by its colours too."""
    pixels = _open(source, name, MOST_MEGAPIXELS, "RGB")
    colour = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR if pixels.ndim == 3 else cv2.COLOR_GRAY2BGR)
    return Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)


def _open(source: Path | BinaryIO, name: str, most_megapixels: int, mode: str) -> Array:
    too_large = BadInputError(
        f"{name} is too large: the limit is {most_megapixels} megapixels and {LONGEST_SIDE_PX} a side."
    )
    pillow_heif.register_heif_opener()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(source) as photo:
                if photo.width * photo.height > most_megapixels * 1e6 or max(photo.size) > LONGEST_SIDE_PX:
                    raise too_large
                photo.draft(mode, photo.size)
                photo.load()
                return _pixels(ImageOps.exif_transpose(photo) or photo, mode)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        if isinstance(source, Path) and not source.stat().st_size:
            raise BadInputError(f"{name} is empty.") from None
        raise BadInputError(f"{name} is not a picture that the kit can read. Save it as JPEG or PNG.") from None
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise BadInputError(f"Cannot open {name}: {error.strerror}.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise BadInputError(f"{name} is cut off or damaged ({error}).") from None


def _pixels(photo: Image.Image, mode: str) -> Array:
    if photo.mode.startswith("I") or photo.mode == "F":
        deep = np.asarray(photo, np.float32)
        return cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-6))
    if "A" in photo.getbands() or "transparency" in photo.info:
        clear = photo.convert("RGBA")
        white = Image.new(mode, photo.size, "white")
        return np.asarray(Image.composite(clear.convert(mode), white, clear.getchannel("A")))
    return np.asarray(photo.convert(mode))


def read_photo(reader: CardReader, grey: Array) -> Reading:
    """Every card that shows its main code or a corner code, from top to bottom."""
    levels = _halvings(grey)
    whole = _read_frames(reader, levels)
    skipped = int(grey.size > _FULL_SIZE_SEARCH_UP_TO_PX)
    whole.corners = reader.corners.read(levels, skipped)
    for seen in (corner.sighting() for corner in whole.corners):
        if not any(_is_same_card(seen, other) for other in whole.sightings):
            whole.sightings.append(seen)
            _check_count(whole)
    # A frame on a card that is known by its corner is that card's own, partly covered.
    covered = [seen.corners for seen in whole.sightings if seen.corner]
    whole.unread = [quad for quad in whole.unread if not any(holds(card, Point(*quad.mean(0))) for card in covered)]
    whole.sightings.sort(key=lambda seen: (seen.centre.y, seen.centre.x))
    return whole


def read_cards(reader: CardReader, grey: Array) -> Reading:
    """Like `read_photo`, and many times quicker if the cards lie apart. Then it leaves `corners` empty.

    The first cards found give the scale, and corner codes are searched for only if a card may be hidden.
    """
    levels, reading = _halvings(grey), Reading()
    if len(levels) == 1:
        return read_photo(reader, grey)
    for level in reversed(range(len(levels))):
        if not reading.sightings and _SMALLEST_PLAIN_PX <= levels[level].size <= _ALWAYS_SEARCHED_PX:
            reader.read_the_plain(grey, Outlines(levels[level], 2**level, None), reading)
    noise, squares = noise_level(grey), []
    finest = int(grey.size > _FULL_SIZE_SEARCH_UP_TO_PX)
    for level in reversed(range(finest, len(levels))):
        is_last = level == finest or _is_fine_enough(reading, levels[level], level)
        outlines = Outlines(levels[level], 2**level, noise, reading.sightings, is_finest=is_last)
        reader.read_outlines(grey, outlines, reading)
        _check_count(reading)
        least_px = max(_LEAST_CORNER_MM * _px_per_mm(reading, level), _LEAST_SQUARE_PX if is_last else _SQUARES_PX[0])
        squares += outlines.small_squares(least_px, _SQUARES_PX[1])
        if is_last and _is_fine_enough(reading, levels[level], level):
            break
    if may_hide_a_card(reader, grey, reading, squares):
        return read_photo(reader, grey)
    reading.sightings.sort(key=lambda seen: (seen.centre.y, seen.centre.x))
    return reading


def _px_per_mm(reading: Reading, level: int) -> float:
    return min((seen.px_per_mm for seen in reading.sightings), default=0) / (1 << level)


def _is_fine_enough(reading: Reading, picture: Array, level: int) -> bool:
    return _px_per_mm(reading, level) >= _FINE_ENOUGH_PX_PER_MM and 4 * picture.size > _ALWAYS_SEARCHED_PX


def read_main_codes(reader: CardReader, grey: Array) -> Reading:
    """Only what the table's camera would read."""
    return _read_frames(reader, _halvings(grey))


def _is_same_card(seen: Sighting, other: Sighting) -> bool:
    """Two decks may be mixed, so one code in two places is two cards."""
    return seen.spec is other.spec and seen.centre.distance(other.centre) < seen.px_per_mm * seen.spec.width_mm / 2


def _halvings(grey: Array) -> list[Array]:
    levels = [grey]
    while min(levels[-1].shape) >= 2 * _SMALLEST_LEVEL_PX:
        even = levels[-1][: len(levels[-1]) // 2 * 2, : levels[-1].shape[1] // 2 * 2]
        levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return levels


def _read_frames(reader: CardReader, levels: list[Array]) -> Reading:
    """Searches each halving, coarse to fine."""
    searches = [(level, 2) for level in reversed(range(len(levels)))]
    if levels[0].size <= _FULL_SIZE_SEARCH_UP_TO_PX:
        searches.append((0, 1))

    whole = Reading()
    for level, shrink in searches:
        reading = reader.read(levels[level], shrink=shrink)
        found = [Sighting(seen.spec, _full_size(seen.quad, level)) for seen in reading.sightings]
        if found:
            is_new = whole.is_free(np.array([seen.quad for seen in found]))
            whole.sightings += [seen for seen, new in zip(found, is_new, strict=True) if new]
        whole.unread += [_full_size(quad, level) for quad in reading.unread]
        _check_count(whole)
    whole.merge_unread()
    return whole


def _check_count(reading: Reading) -> None:
    if len(reading.sightings) > MOST_CARDS:
        raise BadInputError(f"The picture holds more than {MOST_CARDS} cards, which is the limit.")


def _full_size(quad: Array, level: int) -> Array:
    return np.asarray((quad + 0.5) * 2**level - 0.5, np.float32)


def annotated(grey: Array, reading: Reading) -> Array:
    """A BGR copy with each card outlined and named, and each unreadable frame in red."""
    picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    for quad in reading.unread:
        cv2.polylines(picture, [quad.astype(np.int32)], True, (60, 60, 235), max(2, len(grey) // 400), cv2.LINE_AA)
    for seen in reading.sightings:
        weight = max(1, round(seen.px_per_mm))
        cv2.polylines(picture, [seen.corners.astype(np.int32)], True, (90, 200, 40), weight, cv2.LINE_AA)
        style = (cv2.FONT_HERSHEY_SIMPLEX, 0.3 * seen.px_per_mm)
        (wide, tall), _ = cv2.getTextSize(seen.spec.id, *style, weight)
        x, y = round(seen.code_centre.x - wide / 2), round(seen.code_centre.y + tall / 2)
        cv2.rectangle(picture, (x - 4, y - tall - 4), (x + wide + 4, y + tall // 2), (74, 28, 34), cv2.FILLED)
        cv2.putText(picture, seen.spec.id, (x, y), *style, (255, 255, 255), weight, cv2.LINE_AA)
    return picture
