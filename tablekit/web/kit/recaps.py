"""The evening's recap, and those of evenings that have ended, until their time is up."""

import hmac
import secrets
import time
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from tablekit.engine.evening import PlayedCard, PlayedRound, RecapLine
from tablekit.engine.recap import KEPT_HOURS, Pick, Recap, recap_of
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.notes import read_note, write_note
from tablekit.ui.catalogues import language, languages
from tablekit.ui.message import Joined, Message, Translated, translated
from tablekit.web.camera_keys import digest_of

_SWEEP_S, _CLOCKS_AGREE_S = 60, 300
_KINDS = {kind.__name__: kind for kind in (Recap, RecapLine, PlayedRound, PlayedCard, Pick)}


class Recaps:
    """One is kept only if its address was given out. Its file is named by a hash, which does not give the address."""

    def __init__(self, folder: Path, kiosk: Kiosk, loop_calls: LoopCalls) -> None:
        self._folder, self._kiosk, self._loop_calls = folder, kiosk, loop_calls
        self._evening = kiosk.context.evening
        self._swept_s = float("-inf")

    @property
    def are_any_kept(self) -> bool:
        return any(self._folder.glob("*.json"))

    def give_out_key(self) -> str:
        evening = self._kiosk.context.evening
        evening.recap_key = evening.recap_key or secrets.token_urlsafe(16)
        return evening.recap_key

    def step(self, now_s: float) -> None:
        ended, self._evening = self._evening, self._kiosk.context.evening
        if ended is not self._evening and ended.recap_key and ended.played:
            write_note(self._path(ended.recap_key), {"recap": _stored(recap_of(ended, self._kiosk.games))})
        if now_s - self._swept_s >= _SWEEP_S:
            self._swept_s = now_s
            for path in self._folder.glob("*"):
                _delete_if_due(path)

    def find(self, key: str) -> Recap | None:
        found: list[Recap] = []

        def look() -> None:
            evening = self._kiosk.evening_so_far()
            if evening.recap_key and hmac.compare_digest(digest_of(key), digest_of(evening.recap_key)):
                found.append(recap_of(evening, self._kiosk.games))

        self._loop_calls.ask(look)
        _delete_if_due(path := self._path(key))
        return found[0] if found else read_note(path, lambda note: _loaded(note["recap"]))

    def _path(self, key: str) -> Path:
        return self._folder / f"{digest_of(key)}.json"


def _delete_if_due(path: Path) -> None:
    """If the clock has gone back, its age cannot be known."""
    with suppress(OSError):
        if not -_CLOCKS_AGREE_S < time.time() - path.stat().st_mtime < KEPT_HOURS * 3600:
            path.unlink()


def _stored(value: Any) -> Any:
    """Words are kept in every language, since each phone has its own."""
    if isinstance(value, Message | Joined | Translated):
        return {code: language(code).say(value) for code in languages()}
    if is_dataclass(value):
        return {"kind": type(value).__name__, "of": [_stored(getattr(value, each.name)) for each in fields(value)]}
    return [*map(_stored, value)] if isinstance(value, tuple) else value


def _loaded(value: Any) -> Any:
    if isinstance(value, dict):
        return _KINDS[value["kind"]](*map(_loaded, value["of"])) if "kind" in value else translated(value["en"], value)
    return tuple(map(_loaded, value)) if isinstance(value, list) else value
