"""Keeps the evening's tally and names, and the last deck checks over a restart."""

import time
from dataclasses import asdict, replace
from datetime import date
from typing import Any

from tablekit.engine.evening import Evening
from tablekit.engine.match import SavedMatch, Setup
from tablekit.engine.party import Clue, Guest, Party
from tablekit.engine.topic import Topic
from tablekit.kiosk.activities.deck_check import Findings
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.storage.files import Home, stamp_of
from tablekit.storage.notes import read_note, write_note

_SAME_EVENING_S = 6 * 3600  # after this long switched off, other people are at the table


class EveningStore:
    """Each is written as soon as it changes. `interrupted` is the match that waits to be resumed, if any."""

    def __init__(self, home: Home, kiosk: Kiosk, played_s: float, interrupted: SavedMatch | None) -> None:
        self._home, self._kiosk = home, kiosk
        is_same_evening = time.time() - max(played_s, stamp_of(home.evening)[1] / 1e9) < _SAME_EVENING_S
        self._interrupted = interrupted if is_same_evening else None
        if is_same_evening and not read_note(home.evening, self._restore_evening):
            kiosk.end_evening()
        kiosk.deck_checks = read_note(home.deck_checks, _deck_checks) or {}
        self._checks, self._evening = kiosk.deck_checks, self._outline() if is_same_evening else None

    def keep(self) -> None:
        kiosk = self._kiosk
        if self._interrupted and (kiosk.play or not kiosk.has_a_game):
            if not (kiosk.play and kiosk.play.match.setup is self._interrupted.setup):
                kiosk.add_to_evening(self._interrupted)  # it was not resumed, but its rounds were played
            self._interrupted = None
        if (outline := self._outline()) != self._evening:
            evening, self._evening = kiosk.context.evening, outline
            if evening != Evening() or evening.code or self._home.evening.exists():
                matches = [{**asdict(each.setup), "moves": each.moves} for each in evening.matches]
                left_out = sorted(evening.packs_left_out)
                party = asdict(replace(evening.party, votes=()))
                note = {"matches": matches, "left_out": left_out, "colours": evening.colours, "party": party}
                write_note(self._home.evening, {**note, "code": evening.code, "recap_key": evening.recap_key})
        if kiosk.deck_checks is not self._checks:
            today = date.today().isoformat()
            kiosk.deck_checks = {name: each._replace(day=each.day or today) for name, each in kiosk.deck_checks.items()}
            self._checks = kiosk.deck_checks
            write_note(self._home.deck_checks, {"sets": {name: each._asdict() for name, each in self._checks.items()}})

    def _outline(self) -> tuple[object, ...]:
        evening = self._kiosk.context.evening
        return (
            len(evening.matches),
            frozenset(evening.packs_left_out),
            evening.colours,
            evening.party,
            evening.code,
            evening.recap_key,
        )

    def _restore_evening(self, note: dict[str, Any]) -> bool:
        kiosk, games = self._kiosk, {game.id for game in self._kiosk.games}
        for stored in note["matches"]:
            moves = tuple((str(text), float(at_s)) for text, at_s in stored.pop("moves"))
            setup = Setup(**stored)
            # The power may have gone before the history had closed it.
            if setup.game_id in games and not (self._interrupted and self._interrupted.setup == setup):
                kiosk.add_to_evening(SavedMatch(setup, moves, 0))
        kiosk.context.evening.packs_left_out = set(map(str, note["left_out"]))
        kiosk.context.evening.colours = tuple(map(str, note["colours"]))
        kiosk.context.evening.code, kiosk.context.evening.recap_key = str(note["code"]), str(note["recap_key"])
        kiosk.change_party(_party(note["party"]))
        return True


def _party(stored: dict[str, Any]) -> Party:
    clues = (
        Clue(**{**each, "round": tuple(each["round"]), "place": each["place"] and tuple(each["place"])})
        for each in stored["clues"]
    )
    topics = tuple((key, Topic(**texts)) for key, texts in stored["topics"])
    return Party(tuple(Guest(**each) for each in stored["guests"]), tuple(clues), topics=topics)


def _deck_checks(note: dict[str, Any]) -> dict[str, Findings]:
    return {
        name: Findings(
            tuple(map(str, each["missing"])), tuple(map(str, each["doubled"])), str(each["day"]), bool(each["is_seen"])
        )
        for name, each in note["sets"].items()
    }
