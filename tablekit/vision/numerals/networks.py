"""Finds the numerals on a straightened card, and reads each one both ways up."""

import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.numerals import inputs
from tablekit.vision.numerals.inputs import CELL_PX, NO_NUMERAL, NO_TENS, UPRIGHT, UPSIDE_DOWN, Box

_WORTH_READING, _MOST_PLACES = -1.5, 3  # log odds
_SIZES = (0.9, 1.0, 1.12)  # each is cut out at all of these, which must agree
_READERS = ("read", "reread")  # trained apart, so they seldom make the same mistake
_IS_A_NUMERAL, _SURE_DIGITS = 0.9, 0.97
_CLEAR_GROUND, _CLEAR_MARGIN, _CLEAR_GROUND_WEIGHT = 0.12, 0.22, 2.0  # of its ink; of its height; on the log odds
_ONE_MORE_DIGIT = 0.6  # of a numeral's height
_FAINTEST_INK = 0.25  # of the strongest
_LOCK = threading.Lock()  # a network holds its input


class Numeral(NamedTuple):
    """`texts` are its digits as it lies and after a half turn, or None where they are not sure."""

    box: Box
    texts: tuple[str | None, str | None]
    upright_odds: float  # the logarithm of the odds that it lies upright, by its own shape


def numerals_on(sheet: Array) -> list[Numeral]:
    """The largest first."""
    found = [_whole(sheet, each) for each, share in _read(sheet, _places(sheet)) if share > _IS_A_NUMERAL]
    return sorted(found, key=lambda numeral: -numeral.box.tall)


def _whole(sheet: Array, numeral: Numeral) -> Numeral:
    """A thin 1 may have been left out of its box, and what is left is a number too."""
    if not any(text and int(text) <= 10 for text in numeral.texts):
        return numeral
    box, more = numeral.box, _ONE_MORE_DIGIT * numeral.box.tall
    boxes = [box._replace(x=box.x + side * more / 2, wide=box.wide + more) for side in (1, -1)]
    # Given one digit and as much bare ground, the networks may say that digit twice.
    wider = _read(sheet, [each for each in boxes if _has_ink_at_both_ends(sheet, each)])
    digits = max(len(text or "") for text in numeral.texts)
    for longer, share in wider:
        if share > 0.5 and max(len(text or "") for text in longer.texts) > digits:
            return longer if share > _IS_A_NUMERAL else longer._replace(texts=(None, None))
    return numeral


def _has_ink_at_both_ends(sheet: Array, box: Box) -> bool:
    patch = cv2.blur(cv2.getRectSubPix(sheet, (round(box.wide), round(box.tall)), (box.x, box.y)), (3, 3))
    ink = np.abs(patch - np.median(patch, axis=(0, 1))).max((0, 2))
    end = max(1, round(0.35 * len(ink)))
    return bool(min(ink[:end].max(), ink[-end:].max()) > _FAINTEST_INK * ink.max())


def _read(sheet: Array, boxes: list[Box]) -> list[tuple[Numeral, float]]:
    """Each with the chance that it is a numeral at all."""
    if not boxes:
        return []
    sized = (box._replace(wide=box.wide * size, tall=box.tall * size) for box in boxes for size in _SIZES)
    crops = np.array([inputs.crop_of(sheet, box) for box in sized])
    both_ways = np.concatenate([crops, crops[:, ::-1, ::-1]])
    said = np.concatenate([_run(name, both_ways).reshape(2, len(boxes), len(_SIZES), -1) for name in _READERS], axis=2)
    kinds, tens, units = (_log_shares(head).mean(2) for head in np.split(said, np.cumsum(inputs.HEADS)[:2], axis=3))
    ways = kinds[..., UPRIGHT] - kinds[..., UPSIDE_DOWN]
    # The network leans towards upright, which cancels between the two turns.
    odds, shares = (ways[0] - ways[1]) / 2, 1 - np.exp(kinds[..., NO_NUMERAL].min(0))
    # On a clear ground, doubt comes from an unusual typeface, and the likeliest reading is right far more often.
    weights = np.array([_CLEAR_GROUND_WEIGHT if _has_clear_ground(sheet, box) else 1 for box in boxes])
    tens, units = (_log_shares(head * weights[:, None]) for head in (tens, units))
    shares = shares**weights / (shares**weights + (1 - shares) ** weights)
    texts = [(_text(tens[0, n], units[0, n]), _text(tens[1, n], units[1, n])) for n in range(len(boxes))]
    odds *= [1 if all(pair) else weight for pair, weight in zip(texts, weights, strict=True)]
    return list(zip(map(Numeral, boxes, texts, odds.tolist()), shares.tolist(), strict=True))


def _has_clear_ground(sheet: Array, box: Box) -> bool:
    """Nothing touches the numeral: no art, glare or finger."""
    size = [round(side + 2 * _CLEAR_MARGIN * box.tall) for side in (box.wide, box.tall)]
    patch = cv2.blur(cv2.getRectSubPix(sheet, size, (box.x, box.y)), (3, 3)).astype(np.float32)
    rim = np.vstack([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    own, round_it = (np.abs(each - np.median(rim, axis=0)).max(-1) for each in (patch, rim))
    return bool(np.percentile(round_it, 97) < _CLEAR_GROUND * np.percentile(own, 90))


def _places(sheet: Array) -> list[Box]:
    odds, *others = _run("locate", inputs.overview(sheet)[None])[0]
    rows, columns = np.nonzero((odds == cv2.dilate(odds, np.ones((3, 3), np.uint8))) & (odds > _WORTH_READING))
    boxes: list[Box] = []
    for row, column in sorted(zip(rows, columns, strict=True), key=lambda cell: -odds[cell]):
        right, down, wide, tall = (float(each[row, column]) for each in others)
        box = Box((column + 0.5 + right) * CELL_PX, (row + 0.5 + down) * CELL_PX, *np.exp(np.clip((wide, tall), 2, 5)))
        if not any(abs(box.x - each.x) < each.wide / 2 and abs(box.y - each.y) < each.tall / 2 for each in boxes):
            boxes.append(box)
    return boxes[:_MOST_PLACES]


def _text(tens: Array, units: Array) -> str | None:
    if np.exp(tens.max() + units.max()) < _SURE_DIGITS:
        return None
    return f"{'' if tens.argmax() == NO_TENS else tens.argmax()}{units.argmax()}"


def _log_shares(scores: Array) -> Array:
    scores = scores - scores.max(-1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(-1, keepdims=True)))


def _run(name: str, pictures: Array) -> Array:
    with _LOCK:
        (network := _network(name, len(pictures))).setInput(inputs.batch_of(pictures))
        return np.array(network.forward())


@cache
def _network(name: str, _count: int) -> cv2.dnn.Net:
    """One for each size of batch, since OpenCV lays a network out afresh whenever that changes."""
    return cv2.dnn.readNetFromONNX(np.frombuffer(Path(__file__).with_name(f"{name}.onnx").read_bytes(), np.uint8))
