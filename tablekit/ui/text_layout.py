"""Fitting text to its box, in the same way on paper and on screen."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import budoux

from tablekit.ui.drawing import ANY_SIZE, Text
from tablekit.ui.fonts import Font, Lettering, drawable

LINE_HEIGHT = 1.18
_CAPITAL_HEIGHT = 0.7
_TINY = 16
_CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# Japanese may break after any letter, but no line may start with closing punctuation or a small kana.
_CLINGING = "、。！？）」』：ーぁぃぅぇぉっゃゅょァィゥェォッャュョ・"
_LETTER = re.compile(rf"[（「『]?(?:[{_CJK}]|[^ {_CJK}]+)[{_CLINGING}]* *")
_japanese = cache(budoux.load_default_japanese_parser)
Splitter = Callable[[str], Sequence[str]]


@dataclass(frozen=True)
class Run:
    """A line of text, or the part of one that is in one font, and where it goes."""

    font: Font
    text: str
    x: float
    baseline: float
    width: float


@dataclass(frozen=True)
class TextLayout:
    """A text fitted to its box."""

    size: float
    runs: tuple[Run, ...]
    clipped: bool  # too long even at the smallest size, and cut short


def lay_out(box: Text, text: str) -> TextLayout:
    """A word that is wider than the box is broken, if the text would otherwise be cut short or tiny."""
    layout = _by_words(box, text := drawable(text))
    if layout.clipped or layout.size < min(box.size / 2, _TINY):
        broken = _lay_out(box, text, list)
        return broken if not broken.clipped and (layout.clipped or broken.size > 1.5 * layout.size) else layout
    return layout


def _by_words(box: Text, text: str) -> TextLayout:
    by_phrase = _lay_out(box, text, _phrases)
    if text.isascii() or (by_phrase.size == box.size and not by_phrase.clipped):
        return by_phrase
    by_letter = _lay_out(box, text, _LETTER.findall)
    return by_letter if by_phrase.clipped or by_phrase.size < by_letter.size * 0.75 else by_phrase


@lru_cache(maxsize=512)
def _phrases(text: str) -> Sequence[str]:
    """Words, each with its spaces. Japanese has none, and reads best broken between phrases."""
    words = re.findall(r"[^ ]+ *", text)
    return [part for word in words for part in (_japanese().parse(word) if re.search(f"[{_CJK}]", word) else [word])]


def _lay_out(box: Text, text: str, split: Splitter) -> TextLayout:
    lettering = Lettering(text)
    size = box.size if box.least > ANY_SIZE else min(box.size, box.height)
    while True:
        lines = _wrap(split, text, lettering, size, box.width)
        room = max(1, int((box.height / size - 1) / LINE_HEIGHT + 1.001))
        fits = len(lines) <= room and all(lettering.width(line, size) <= box.width for line in lines)
        if fits or size * 0.95 < box.size * box.least:
            break
        size *= 0.95
    if not fits:
        lines = [*lines[: room - 1], " ".join(lines[room - 1 :])]
        lines = [_shorten(line, lettering, size, box.width) for line in lines if line]
    elif len(lines) > 1 and box.align == "centre":
        lines = _balance(split, text, lettering, size, box.width, len(lines))

    first = box.y + (box.height - (len(lines) - 1) * size * LINE_HEIGHT + size * _CAPITAL_HEIGHT) / 2
    slack_share = {"left": 0, "centre": 0.5, "right": 1}[box.align]
    runs = []
    for index, line in enumerate(lines):
        x = box.x + (box.width - lettering.width(line, size)) * slack_share
        for face, span in lettering.spans(line):
            runs.append(Run(face, span, x, first + index * size * LINE_HEIGHT, lettering.width(span, size)))
            x += runs[-1].width
    return TextLayout(size, tuple(runs), clipped=not fits)


def _wrap(split: Splitter, text: str, lettering: Lettering, size: float, width: float) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for piece in split(paragraph):
            if line and lettering.width((line + piece).rstrip(), size) > width:
                lines.append(line.rstrip())
                line = ""
            line += piece
        lines.append(line.rstrip())
    return lines


def _balance(split: Splitter, text: str, lettering: Lettering, size: float, width: float, count: int) -> list[str]:
    """The narrowest wrapping with as many lines, so that no word stands alone on the last."""
    while len(_wrap(split, text, lettering, size, width * 0.95)) == count and width > size:
        width *= 0.95
    return _wrap(split, text, lettering, size, width)


def _shorten(line: str, lettering: Lettering, size: float, width: float) -> str:
    if lettering.width(line, size) <= width:
        return line
    while line and lettering.width(line + "...", size) > width:
        line = line[:-1]
    return line.rstrip() + "..."
