"""What is said to players, before it has a language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias


@dataclass(frozen=True)
class Message:
    """A gettext id and its arguments. With a `plural`, the argument `n` picks the form."""

    id: str
    args: tuple[tuple[str, "Words | int"], ...] = ()
    plural: str | None = None
    package: str = field(default="", repr=False)  # of the plug-in that translates it


@dataclass(frozen=True)
class Joined:
    """Several pieces, as a list ("red, green and blue") or as sentences in a row."""

    parts: tuple["Words", ...]
    as_list: bool


@dataclass(frozen=True)
class InLanguage:
    """Words that keep to one language, whatever the table's is."""

    words: "Words"
    code: str


class Translated(str):
    """A user's own text, which they have also given in other languages."""

    others: Mapping[str, str]  # by language


# A plain string is never translated: it is a numeral, or a user's own text.
Words: TypeAlias = Message | Joined | InLanguage | str


def translated(text: str, others: Mapping[str, str]) -> str:
    if not (others := {code: other for code, other in others.items() if other}):
        return text
    (both := Translated(text)).others = others
    return both


def translations(words: Words) -> Mapping[str, str]:
    return words.others if isinstance(words, Translated) else {}


def in_second_language(words: Words, codes: Sequence[str]) -> InLanguage | None:
    """None if the table has one language, or the words have."""
    has_two = not isinstance(words, str) or any(code in translations(words) for code in codes)
    return InLanguage(words, codes[1]) if has_two and len(codes) > 1 else None


def msg(id: str, /, **args: Words | int) -> Message:
    return Message(id, tuple(args.items()))


def plural(one: str, many: str, n: int, /, **args: Words | int) -> Message:
    return Message(one, (("n", n), *args.items()), many)


class Messages:
    """Makes a plug-in's messages, which its own `locale/CODE.po` translates. Give it the module's `__name__`."""

    def __init__(self, module: str) -> None:
        self._package = module.partition(".")[0]

    def __call__(self, id: str, /, **args: Words | int) -> Message:
        return Message(id, tuple(args.items()), None, self._package)

    def plural(self, one: str, many: str, n: int, /, **args: Words | int) -> Message:
        return Message(one, (("n", n), *args.items()), many, self._package)


def listed(*parts: Words) -> Joined:
    return Joined(parts, as_list=True)


def sentences(*parts: Words | None) -> Joined:
    return Joined(tuple(part for part in parts if part), as_list=False)


def player_name(number: int) -> Message:
    return msg("Player {number}", number=number)


def with_names(words: Words, names: Sequence[str]) -> Words:
    """Puts each seat's name in the place of “Player 2”. Only what the table sees and hears is given names."""
    if isinstance(words, Joined) and names:
        return replace(words, parts=tuple(with_names(part, names) for part in words.parts))
    if not (isinstance(words, Message) and names and words.args):
        return words
    if words.id == player_name(0).id:
        return next((name for seat, name in enumerate(names, start=1) if seat == words.args[0][1]), words)
    args = ((key, value if isinstance(value, int) else with_names(value, names)) for key, value in words.args)
    return replace(words, args=tuple(args))
