"""Messages as whole sentences, a line each, for a screen reader."""

from collections.abc import Iterable, Iterator

from tablekit.ui.message import Joined, Words, msg
from tablekit.web.rendering import say

_STOPS = ".!?。！？"


def lines_of(parts: Iterable[Words]) -> list[str]:
    """Each ends in a stop. What an earlier part has said is not said again."""
    lines: list[str] = []
    for part in parts:
        texts = map(say, _flat([part]))
        whole = [text if text.endswith(tuple(_STOPS)) else say(msg("{words}.", words=text)) for text in texts]
        lines += [line for line in whole if line not in lines]
    return lines


def _flat(parts: Iterable[Words]) -> Iterator[Words]:
    for words in parts:
        if isinstance(words, Joined) and not words.as_list:
            yield from _flat(words.parts)
        elif words:
            yield words
