"""The settings form, made from the options themselves, so that a new option needs nothing here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from tablekit.engine.game import Game
from tablekit.engine.option import Option, Settings, Value
from tablekit.ui.message import Words, listed, msg
from tablekit.web.backend import SettingsActions
from tablekit.web.staff import common

Typed = Mapping[str, Mapping[str, str]]  # by section and key
_TITLES = {
    "table": msg("The table"),
    "games": msg("Games"),
    "camera": msg("The camera"),
    "pins": msg("Wiring"),
    "mqtt": msg("Many tables"),
    "web": msg("Web pages"),
}
# The devices and the server read these once.
_READ_AT_START = ("camera", "pins", "web")
_WORDS = {
    "save": msg("Save"),
    "certificate": msg("Certificate"),
    "at_start": msg("These take effect when the kit next starts."),
}


@dataclass(frozen=True)
class Field:
    """One setting, as the form shows it."""

    option: Option
    value: str
    saved: str
    choices: tuple[tuple[str, Words], ...]  # none for a box to type in
    step: str | None  # for a number


def add_to(
    routes: Blueprint,
    games: Sequence[Game],
    actions: SettingsActions,
    current: Callable[[], Settings],
    template: str | None = None,
) -> None:
    titles = _TITLES | {
        each.house_rules.section: msg("{deck}: house rules", deck=each.house_rules.name) for each in games
    }

    def page(typed: Typed, fault: Words | None = None) -> str:
        saved = current()
        fields = {
            name: [_field(each, saved[name][each.key], typed.get(name, {})) for each in options]
            for name, options in actions.sections.items()
            if options
        }
        opened = [name for name in typed if typed[name]] or ["table"]
        return common.render(
            "settings", _WORDS, fault, template, sections=fields, titles=titles, opened=opened, at_start=_READ_AT_START
        )

    def edits(section: str, prefix: str) -> dict[str, str]:
        """Only what was edited, since the rest may have been changed at the table after the form was opened."""
        form, keys = request.form, [option.key for option in actions.sections[section]]
        texts = {key: form[f"is-{prefix}{key}"] for key in keys if f"is-{prefix}{key}" in form}
        return {key: text for key, text in texts.items() if text != form.get(f"was-{prefix}{key}")}

    def save(typed: Typed) -> ResponseReturnValue:
        def write() -> ResponseReturnValue:
            actions.change_settings(typed)
            names = [titles.get(name, name) for name in typed if typed[name] or len(typed) == 1]
            return common.done("settings", msg("Saved: {section}.", section=listed(*names)) if names else msg("Saved."))

        return common.attempt(write, lambda fault: page(typed, fault))

    @routes.get("/settings")
    def settings() -> str:
        return page({})

    @routes.post("/settings")
    def change_settings() -> ResponseReturnValue:
        return save({name: edits(name, f"{name}-") for name in actions.sections})

    @routes.post("/settings/<section>")
    def change_section(section: str) -> ResponseReturnValue:
        return save({section: edits(section, "")}) if section in actions.sections else abort(404)


def _field(option: Option, saved: Value, typed: Mapping[str, str]) -> Field:
    is_listed = bool(option.choices) and (not option.limits or bool(option.names))
    offered = dict.fromkeys((*option.choices, saved)) if is_listed else {}
    step = None if isinstance(option.default, str) else "1" if isinstance(option.default, int) else "any"
    choices = tuple((str(value), option.name_of(value)) for value in offered)
    shown = option.mask or str
    return Field(option, shown(typed.get(option.key, str(saved))), shown(str(saved)), choices, step)
