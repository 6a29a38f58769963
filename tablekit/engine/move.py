"""Moves as typed values, and their text, which is what a saved game stores."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from types import UnionType
from typing import Annotated, Any, ClassVar, Self, dataclass_transform, get_args, get_origin, get_type_hints

from tablekit.errors import MalformedMoveError
from tablekit.ui.message import Words


@dataclass_transform(frozen_default=True)
class Move:
    """One step of a game. Its text is its `kind` and then its fields, such as "reveal a 57".

    Each subclass is a frozen dataclass. A field is an int, an enum, or a string annotated with `one_of`. The
    last may be optional, or a tuple.
    """

    kind: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, kind: str = "") -> None:
        cls.kind = kind
        dataclass(frozen=True)(cls)

    def __str__(self) -> str:
        return " ".join((self.kind, *self.to_words()))

    @property
    def label(self) -> Words:
        """What the menu for entering moves calls it."""
        return " ".join(self.to_words()) or self.kind

    def to_words(self) -> list[str]:
        values = (getattr(self, field.name) for field in fields(self))
        flat = (each for value in values for each in (value if isinstance(value, tuple) else (value,)))
        return [str(each) for each in flat if each is not None]

    @classmethod
    def from_words(cls, words: Sequence[str]) -> Self:
        hints, rest = get_type_hints(cls, include_extras=True), list(words)
        values: list[object] = []
        for field in fields(cls):
            if get_origin(hint := hints[field.name]) is tuple:
                values.append(tuple(_value(get_args(hint)[0], word) for word in rest))
                rest = []
            elif rest:
                values.append(_value(hint, rest.pop(0)))
        if rest:
            raise ValueError("it has too many words")
        try:
            return cls(*values)
        except TypeError:
            raise ValueError("it has too few words") from None


def parse_move(text: str, move_types: Iterable[type[Move]]) -> Move:
    kind, *words = text.split(" ")
    move_type = next((each for each in move_types if each.kind == kind), None)
    if move_type is None:
        raise MalformedMoveError(f"There is no move called {kind!r}.")
    try:
        return move_type.from_words(words)
    except ValueError as error:
        raise MalformedMoveError(f"{text!r} is not a move: {error}.") from None


def one_of(known: Iterable[str], what: str) -> Callable[[str], str]:
    """A field's check, as in `Annotated[str, one_of("ab", "team")]`."""
    allowed = frozenset(known)

    def check(word: str) -> str:
        if word not in allowed:
            raise ValueError(f"there is no {what} {word!r}")
        return word

    return check


def _value(hint: Any, word: str) -> object:
    if get_origin(hint) is Annotated:
        return get_args(hint)[1](word)
    if isinstance(hint, UnionType) or get_args(hint):
        return _value(get_args(hint)[0], word)
    if hint is int and not (word.isascii() and word.isdigit()):
        raise ValueError(f"{word!r} is not a whole number")
    return hint(word)
