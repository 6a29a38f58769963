"""The names by which staff ask for a card."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

from tablekit.engine.game import Deck
from tablekit.errors import RefusedError
from tablekit.ui.catalogues import language, languages
from tablekit.ui.message import Words, msg


def named_in(typed: str, deck: Deck, missing: Collection[str] = ()) -> list[str]:
    """A name that several copies share, such as "Red", means those that are `missing`, or else all of them."""
    known, ids = _ids_by_name(deck), []
    for part in re.split(r"[,;、\n]", unicodedata.normalize("NFKC", typed)):
        for name in [part] if _plain(part) in known else part.split():
            if (copies := known.get(_plain(name))) is None:
                raise RefusedError(msg("{deck} has no card called “{name}”.", deck=deck.name, name=name[:40]), 400)
            ids += [key for key in copies if key in missing] or copies
    return ids


def label_of(deck: Deck, print_id: str) -> Words:
    """Its name, with the number of its copy if there are several."""
    caption, short_id = deck.captions.get(print_id), print_id.partition("/")[2]
    if caption is None:
        return short_id
    has_copies = sum(other.name == caption.name for other in deck.captions.values()) > 1
    return msg("{name} {copy}", name=caption.name, copy=short_id.rpartition("-")[2]) if has_copies else caption.name


def _ids_by_name(deck: Deck) -> dict[str, list[str]]:
    """By its printed name in any language, by its id, or by what a phone reads from its code."""
    known: dict[str, list[str]] = defaultdict(list)
    for key, caption in deck.captions.items():
        printed = {language(code).say(words) for code in languages() for words in (caption.name, label_of(deck, key))}
        for name in {*map(_plain, printed), re.sub(r"-\d+$", "", key.partition("/")[2])}:
            known[name].append(key)
    exact = {_plain(spec.code_text): [spec.id] for spec in deck.specs}
    return {**known, **exact, **{_plain(name): [key] for key in deck.prints for name in (key, key.partition("/")[2])}}


def _plain(name: str) -> str:
    """A copy's number may follow its name with no space, as in "red2"."""
    words = unicodedata.normalize("NFKC", name).casefold()
    return "-".join(re.sub(r"(?<=[^\W\d])(?=\d)", " ", words).split())
