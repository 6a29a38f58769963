"""Options, and the settings that hold their values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeAlias

from tablekit.ui.message import Message, Words, msg

Value: TypeAlias = bool | int | float | str
Values: TypeAlias = Mapping[str, Value]


@dataclass(frozen=True)
class Option:
    """One setting: its name, default and choices. It is enough to check a file and to make a menu."""

    key: str
    label: Message
    default: Value
    choices: tuple[Value, ...] = ()  # what the screen offers
    limits: tuple[float, float] | None = None  # what a file may hold, if more than the choices
    names: tuple[Words, ...] = ()  # for the choices, if they are not their own names
    mask: Callable[[str], str] | None = None  # for a value that holds a password: how it may be shown

    def name_of(self, value: Value) -> Words:
        if self.names and value in self.choices:
            return self.names[self.choices.index(value)]
        if isinstance(value, bool):
            return msg("Yes") if value else msg("No")
        return str(value)

    def after(self, value: Value) -> Value:
        place = self.choices.index(value) if value in self.choices else -1
        return self.choices[(place + 1) % len(self.choices)]

    def allows(self, value: object) -> bool:
        if isinstance(self.default, str):
            return isinstance(value, str) and (not self.choices or value in self.choices)
        if isinstance(self.default, bool) or isinstance(value, bool):
            return isinstance(self.default, bool) and isinstance(value, bool)
        if not isinstance(value, int if isinstance(self.default, int) else int | float):
            return False
        assert isinstance(value, int | float)
        return self.limits[0] <= value <= self.limits[1] if self.limits else value in self.choices


def switch(key: str, label: Message, default: bool) -> Option:
    return Option(key, label, default, (False, True))


def defaults(options: tuple[Option, ...]) -> dict[str, Value]:
    return {option.key: option.default for option in options}


# Settings come in named sections, as in the file.
Sections: TypeAlias = Mapping[str, tuple[Option, ...]]
Settings: TypeAlias = Mapping[str, Values]


def frozen(settings: Settings) -> Settings:
    """A copy that cannot be changed, so any thread may hold it."""
    return MappingProxyType({section: MappingProxyType(dict(values)) for section, values in settings.items()})


def default_settings(sections: Sections) -> Settings:
    return frozen({name: defaults(options) for name, options in sections.items()})


def changed(settings: Settings, changes: Settings) -> Settings:
    return frozen({name: {**settings.get(name, {}), **changes.get(name, {})} for name in {**settings, **changes}})
