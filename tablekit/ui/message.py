"""What is said to players, before it has a language."""

from dataclasses import dataclass, field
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


# A plain string is never translated: it is a numeral, or a user's own text.
Words: TypeAlias = Message | Joined | str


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
