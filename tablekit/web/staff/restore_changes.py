"""All that a restore would change, in words."""

from collections.abc import Iterator, Mapping

from tablekit.engine.option import Sections
from tablekit.ui.message import Words, msg
from tablekit.web.backend import Contents

_SAME = msg("No change")


def changes(now: Contents, after: Contents, sections: Sections) -> list[tuple[Words, list[Words]]]:
    """Under each heading, a line for each thing."""
    counts = msg(
        "{now} now, and {after} after restoring",
        now="?" if now.results is None else now.results,
        after=after.results or 0,
    )
    languages = [*_files(now.languages, after.languages, msg("kept"))]
    return [
        (msg("Finished games"), [counts]),
        (msg("Topic packs"), [*_files(now.packs, after.packs, msg("removed"))] or [_SAME]),
        (msg("Learned decks"), [*_files(now.decks, after.decks, msg("kept"))] or [_SAME]),
        *([(msg("Language"), languages)] if languages else []),
        (msg("Settings"), [*_settings(now, after, sections)] or [_SAME]),
    ]


def _files(now: Mapping[str, object], after: Mapping[str, object], if_absent: Words) -> Iterator[Words]:
    held = {name.casefold(): contents for name, contents in now.items()}
    for name, contents in after.items():
        if (old := held.pop(name.casefold(), None)) != contents:
            yield msg("{label}: {value}", label=name, value=msg("added") if old is None else msg("replaced"))
    yield from (msg("{label}: {value}", label=name, value=if_absent) for name in now if name.casefold() in held)


def _settings(now: Contents, after: Contents, sections: Sections) -> Iterator[Words]:
    for section, option in ((section, option) for section, options in sections.items() for option in options):
        old, new = (each.settings[section][option.key] for each in (now, after))
        if old != new and not option.mask:
            old_name, new_name = (option.name_of(value) or msg("None") for value in (old, new))
            yield msg("{label}: {old} → {new}", label=option.label, old=old_name, new=new_name)
