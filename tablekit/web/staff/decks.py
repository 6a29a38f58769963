"""The cards on the table: which deck is in use, and what the last deck check found."""

from collections.abc import Callable

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tablekit.engine.game import decks_of
from tablekit.errors import RefusedError
from tablekit.kiosk.activities.deck_check import sets_of
from tablekit.table.learned_deck import learnable
from tablekit.ui.message import Words, listed, msg
from tablekit.web.backend import Backend
from tablekit.web.staff import common
from tablekit.web.staff.card_names import label_of

_MOST_NAMED = 12
_WORDS = {
    "in_use": msg("In use"),
    "which": msg("Which cards?"),
    "printed": msg("Printed"),
    "use": msg("Use"),
    "remove": msg("Remove"),
    "go_on": msg("Go on learning"),
    "learn": msg("Learn a bought deck"),
    "at_the_table": msg("This starts at the table, whose screen says what to do."),
    "deck_check": msg("Deck check"),
    "check": msg("Check"),
    "never": msg("Not checked yet"),
    "reprint": msg("Reprint the missing cards"),
}


def add_to(routes: Blueprint, backend: Backend) -> None:
    actions, sets = backend.staff_actions, {name: (deck, each) for name, deck, each in sets_of(decks_of(backend.games))}
    total = sum(len(learnable(deck.specs)) for deck in decks_of(backend.games))

    def findings_of(name: str) -> list[Words]:
        if not (found := backend.snapshot.deck_checks.get(name)):
            return [_WORDS["never"]]

        def named(card_ids: tuple[str, ...]) -> Words:
            more = [msg("{count} more", count=len(card_ids) - _MOST_NAMED)] * (len(card_ids) > _MOST_NAMED)
            return listed(*(label_of(sets[name][0], each) for each in card_ids[:_MOST_NAMED]), *more)

        return [
            msg("Checked on {day}.", day=found.day),
            msg("Missing: {cards}.", cards=named(found.missing)) if found.missing else msg("None is missing."),
            *([msg("Doubled: {cards}.", cards=named(found.doubled))] if found.doubled else []),
        ]

    @routes.get("/decks")
    def decks(fault: Words | None = None) -> str:
        snapshot = backend.snapshot
        chosen = str(snapshot.settings["table"]["deck"]).casefold()
        learned = [
            (name, msg("{count} of {total} learned", count=count, total=total), count < total)
            for name, count in snapshot.learned_decks.items()
        ]
        checks = [(name, booklet.title, findings_of(name)) for name, (_, booklet) in sets.items()]
        has_missing = bool(snapshot.missing_cards)
        return common.render(
            "decks", _WORDS, fault, learned=learned, chosen=chosen, checks=checks, has_missing=has_missing
        )

    def do(work: Callable[[str], Words]) -> ResponseReturnValue:
        return common.attempt(lambda: common.done("decks", work(request.form.get("name", ""))), decks)

    @routes.post("/decks/use")
    def use_deck() -> ResponseReturnValue:
        def use(name: str) -> Words:
            if name and name not in backend.snapshot.learned_decks:
                raise RefusedError(msg("There is no such deck."), 404)
            actions.change_settings({"table": {"deck": name}})
            return msg("In use: {name}.", name=name or _WORDS["printed"])

        return do(use)

    @routes.get("/decks/remove")
    def ask_to_remove_deck() -> str:
        name = request.args.get("name", "")[:100]
        return common.ask("decks", msg("Remove {name}?", name=name), msg("It would have to be learned again."), name)

    @routes.post("/decks/remove")
    def remove_deck() -> ResponseReturnValue:
        def remove(name: str) -> Words:
            actions.remove_deck(name)
            return msg("Removed {name}.", name=name)

        return do(remove)

    @routes.post("/decks/<any(check, learn):job>")
    def start_job(job: str) -> ResponseReturnValue:
        def start(name: str) -> Words:
            (actions.start_deck_check if job == "check" else actions.start_learning)(name)
            return msg("It has started. Go to the table, and follow its screen.")

        return do(start)
