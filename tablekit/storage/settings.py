"""The settings file, in TOML."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from tablekit.engine.option import Option, Sections, Settings, Value, Values, default_settings, defaults, frozen
from tablekit.errors import BadInputError
from tablekit.storage.files import Home, keep_copy, read_bytes, write_safely
from tablekit.storage.spreadsheets import line_fault
from tablekit.storage.text import decode
from tablekit.ui.message import Words, msg, sentences

FORMAT = 1
MOST_BYTES = 200_000
_NAME, _MOST_NAMED = "settings.toml", 3
# Given a section's values, the key that does not fit with the others, and why.
Check = Callable[[Values], tuple[str, Words] | None]
_LOGIN = re.compile(r"(?<=://)[^\s:/]*:\S*@")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class SettingError(BadInputError):
    """One setting is wrong. `cause` says how, without its name."""

    def __init__(self, line: int, section: str, key: str, cause: Words) -> None:
        super().__init__(line_fault(_NAME, line, msg("{key} {cause}.", key=_no_url(key), cause=cause)).words)
        self.section, self.key, self.cause = section, key, cause


class SettingsFile:
    """Reads and checks settings.toml. Changes are written back with the owner's comments kept."""

    def __init__(self, home: Home, sections: Sections, checks: Mapping[str, Check]) -> None:
        self._home = home
        self._sections = sections
        self._checks = checks

    def in_folder(self, home: Home) -> "SettingsFile":
        return SettingsFile(home, self._sections, self._checks)

    def load(self) -> tuple[Settings, Words | None]:
        """The settings, and what is wrong with the file. A broken file gives the last good settings."""
        path = self._home.settings
        if not path.exists():
            return default_settings(self._sections), None
        try:
            settings = self.parse(data := read_bytes(path, MOST_BYTES))
        except BadInputError as error:
            return self._last_good(), error.words
        keep_copy(self._home.last_good(path), data, bool(self._secret_keys(data)))
        return settings, None

    def unknown(self) -> Words | None:
        """Names the keys that this kit has no use for. They stay in the file, since a game may be installed later."""
        try:
            faults = self._parse(read_bytes(self._home.settings, MOST_BYTES))[1]
        except BadInputError:
            return None
        named = (fault.words for fault in faults[:_MOST_NAMED])
        return sentences(*named, msg("The other settings are in use.")) if faults else None

    def save(self, settings: Settings) -> None:
        """Raises BadInputError rather than write over a broken file, which its owner may be half-way through."""
        path = self._home.settings
        data = read_bytes(path, MOST_BYTES) if path.exists() else self._template().encode()
        stored = self.parse(data)
        data = _edited(data, stored, settings).encode()
        is_secret = bool(self._secret_keys(data))
        write_safely(path, data, is_secret)
        keep_copy(self._home.last_good(path), data, is_secret)

    def checked(self, changes: Settings, saved: Settings | None = None) -> Settings:
        """The changes as the file would hold them beside what is `saved`. Raises BadInputError if it would not."""
        whole = {section: {**(saved[section] if saved else {}), **values} for section, values in changes.items()}
        try:
            parsed, unknown = self._parse(tomlkit.dumps(whole).encode())
            if unknown:
                raise unknown[0]
        except SettingError as error:
            labels = {each.key: each.label for each in self._sections.get(plain_name(error.section), ())}
            label = msg("“{label}”", label=labels.get(plain_name(error.key), _no_url(error.key)))
            raise BadInputError(msg("{key} {cause}.", key=label, cause=error.cause)) from None
        names = ((plain_name(section), map(plain_name, values)) for section, values in changes.items())
        return {section: {key: parsed[section][key] for key in keys} for section, keys in names}

    def without_secrets(self, data: bytes) -> bytes:
        """A good file with its secret settings emptied, and any login in a comment taken out."""
        document, secret = _document(data), self._secret_keys(data)
        for section, key in secret:
            table = document.setdefault(_as_written(section, document), {})
            table[_as_written(key, table)] = ""
        text = tomlkit.dumps(document)
        return _LOGIN.sub("...@", text).encode() if secret or _LOGIN.search(text) else data

    def parse(self, data: bytes) -> Settings:
        return self._parse(data)[0]

    def _parse(self, data: bytes, is_strict: bool = True) -> tuple[Settings, list[SettingError]]:
        """Also names each key and section that is not known."""
        parsed, unknown = _document(data), []
        text, document = parsed.as_string(), parsed.unwrap()
        if str(document.pop("format", FORMAT)) != str(FORMAT):
            raise _fault(text, "", "format", msg("is not {format}: a newer tablekit wrote this file", format=FORMAT))
        settings = {name: defaults(options) for name, options in self._sections.items()}
        for written, values in document.items():
            section = plain_name(written)
            if section not in self._sections or not isinstance(values, dict):
                unknown.append(_fault(text, "", written, _unknown(msg("is not a section"), section, [*self._sections])))
                continue
            options = {option.key: option for option in self._sections[section]}
            for key, value in values.items():
                if plain_name(key) not in options:
                    cause = _unknown(msg("is not a setting of [{section}]", section=section), key, [*options])
                    unknown.append(_fault(text, written, key, cause))
                    continue
                option = options[plain_name(key)]
                if option.allows(meant := coerce(option, value)):
                    settings[section][option.key] = meant
                elif is_strict:
                    raise _fault(text, written, key, msg("must be {allowed}", allowed=allowed(option)))
        for section, check in self._checks.items():
            if fault := check(settings[section]):
                raise _fault(text, section, *fault)
        return frozen(settings), unknown

    def _secret_keys(self, data: bytes) -> list[tuple[str, str]]:
        """A key that is not known, in a section that has a secret, may be a password too."""
        settings, unknown = self._parse(data)
        masked = [(section, each.key) for section, options in self._sections.items() for each in options if each.mask]
        strays = [(plain_name(each.section), plain_name(each.key)) for each in unknown]
        return [(section, key) for section, key in masked if settings[section][key]] + [
            stray for stray in strays if stray[0] in dict(masked)
        ]

    def _last_good(self) -> Settings:
        try:
            # A language or a plug-in may have changed since, and that must not cost the other settings.
            return self._parse(read_bytes(self._home.last_good(self._home.settings), MOST_BYTES), is_strict=False)[0]
        except BadInputError:
            return default_settings(self._sections)

    def _template(self) -> str:
        lines = ["# tablekit's settings. The kit reads this file again whenever it changes.", f"format = {FORMAT}"]
        for section, options in self._sections.items():
            lines += ["", f"[{section}]"]
            lines += (f"{each.key} = {tomlkit.item(each.default).as_string()}  # {each.label.id}" for each in options)
        return "\n".join(lines) + "\n"


def _document(data: bytes) -> tomlkit.TOMLDocument:
    text = decode(data, _NAME)
    if not text.strip():
        raise BadInputError(msg("{name} is empty. To go back to the defaults, delete it.", name=_NAME))
    try:
        return tomlkit.parse(_as_toml(text))
    except TOMLKitError as error:
        cause = msg("this is not valid TOML ({cause}).", cause=_no_url(str(error).split(" at line ")[0].rstrip(".")))
        if isinstance(error, ParseError):
            raise line_fault(_NAME, error.line, cause) from None
        raise BadInputError(msg("{name}: {cause}", name=_NAME, cause=cause)) from None


def _edited(data: bytes, stored: Settings, changes: Settings) -> str:
    document = _document(data)
    for section, values in changes.items():
        for key, value in values.items():
            if stored[section][key] != value:
                table = document.setdefault(_as_written(section, document), tomlkit.table())
                table[_as_written(key, table)] = value
    return tomlkit.dumps(document)


def _as_toml(text: str) -> str:
    """Format 1 allows curly quotes, wide spaces and `yes` or `on`. No TOML library does, and stored files must open."""
    text = re.sub(r"(=\s*)[“„]([^\n\"]*?)[”“]", r'\1"\2"', text)
    text = re.sub(r"(?im)^([^#\n\"']*=\s*)(true|false|yes|no|on|off)(?=\s*(#|$))", _switch, text)
    return text.replace("\u00a0", " ").replace("\u3000", " ")


def _switch(match: re.Match[str]) -> str:
    return match[1] + str(_SWITCHES[match[2].lower()]).lower()


def plain_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _no_url(text: str) -> str:
    """A broker's URL that was put in the wrong place may hold a password."""
    return re.sub(r"(?<=://).*", "...", text)


def _as_written(name: str, table: Mapping[str, object]) -> str:
    return next((key for key in table if plain_name(key) == name), name)


def coerce(option: Option, value: object) -> Value:
    """A number in quotation marks is still that number, and a list is its items."""
    if isinstance(option.default, str):
        text = " ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
        return unicodedata.normalize("NFKC", text).lower() if option.choices else text
    if isinstance(value, str):
        with suppress(ValueError):
            value = _SWITCHES[value.strip().lower()] if value.strip().lower() in _SWITCHES else float(value)
    if isinstance(value, float) and value.is_integer() and isinstance(option.default, int):
        return int(value)
    return value if isinstance(value, bool | int | float) else str(value)


def allowed(option: Option) -> Words:
    if option.limits:
        kind = msg("a whole number") if isinstance(option.default, int) else msg("a number")
        low, high = (f"{limit:g}" for limit in option.limits)
        return msg("{kind} from {low} to {high}", kind=kind, low=low, high=high)
    if len(option.choices) > 6:
        return msg("from {low} to {high}", low=str(option.choices[0]), high=str(option.choices[-1]))
    choices: list[Words] = [tomlkit.item(choice).as_string() for choice in option.choices]
    return reduce(lambda first, second: msg("{first} or {second}", first=first, second=second), choices)


def _unknown(cause: Words, name: str, known: list[str]) -> Words:
    if near := difflib.get_close_matches(plain_name(name), known, 1):
        return msg("{cause}. Perhaps you mean {name}", cause=cause, name=near[0])
    return msg("{cause}. There are: {names}", cause=cause, names=", ".join(known))


def _fault(text: str, section: str, key: str, cause: Words) -> SettingError:
    heading = re.search(rf"(?m)^\s*\[\s*{re.escape(section)}\s*\]", text) if section else None
    start = heading.end() if heading else 0
    found = re.compile(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(key)}[\"']?\s*[=\].]").search(text, start)
    line = text.count("\n", 0, found.end() if found else start) + 1
    return SettingError(line, section, key, cause)
