"""PDFs of a whole booklet, or of the few cards that were lost."""

from collections.abc import Sequence

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from tablekit.engine.game import Deck
from tablekit.errors import RefusedError
from tablekit.ui.catalogues import language, languages
from tablekit.ui.drawing import Rect
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import WHITE
from tablekit.web.backend import Backend, Reprint
from tablekit.web.limits import WorkQueue
from tablekit.web.staff import common
from tablekit.web.staff.card_names import label_of, named_in
from tablekit.web.svg import svg_of

MOST_CARDS = 200
_STYLES: dict[str, tuple[Words, dict[str, Words]]] = {
    "paper": (msg("Paper"), {"a4": "A4", "letter": msg("US Letter")}),
    "layout": (msg("Backs"), {"duplex": msg("Print on both sides"), "fold": msg("Fold and glue")}),
    "ink": (msg("Ink"), {"full": msg("Full colour"), "low": msg("Save ink")}),
}
_EDITIONS = (msg("First: codes on white"), msg("Second: codes on colour"))
_WORDS = {
    "actual_size": msg("Print at actual size, on the same paper as the rest of the deck, so that no back stands out."),
    "cards": msg("Name the lost cards, or tick them below"),
    "missing": msg("The cards that the last deck check missed are ticked."),
    "tick_missing": msg("Tick the cards that the last deck check missed"),
    "language": msg("The language that the deck is printed in"),
    "edition": msg("The edition of the deck"),
    "whole": msg("A whole set"),
    "no_set": msg("None"),
    "printer": msg("The printer"),
    "make": msg("Make the PDF"),
}


def add_to(routes: Blueprint, backend: Backend, work_queue: WorkQueue) -> None:
    decks = {game.deck.id: game.deck for game in backend.games}

    def chosen(key: str, choices: Sequence[object], default: object) -> str:
        value = request.args.get(key, str(default))
        return value if value in choices else abort(400)

    def order_for(deck: Deck, prefix: str) -> Reprint:
        asked, snapshot = request.args, backend.snapshot
        code = chosen(f"{prefix}language", [*languages()], snapshot.settings["table"]["language"])
        numbers = [str(number) for number in range(1, len(deck.editions) + 1)]
        deck = deck.editions[int(chosen(f"{prefix}edition", numbers, numbers[-1])) - 1]
        booklet = next((each for each in deck.booklets if each.name == asked.get(f"{prefix}booklet")), None)
        if booklet and not prefix:
            # A deck's own route gives a set or named cards, never both. Scripts may rely on that.
            return Reprint(deck, booklet.title, booklet.print_ids, code)
        ticked = [key for key in asked.getlist("card") if key in deck.prints]
        named = named_in(asked.get(f"{prefix}cards", ""), deck, snapshot.missing_cards)
        lost = [*named, *(key for key in ticked if key not in named)]
        if len(lost) > MOST_CARDS:
            raise _no_cards()
        return Reprint(
            deck, booklet.title if booklet else deck.name, [*(booklet.print_ids if booklet else ()), *lost], code
        )

    def download(prefixes: dict[str, str], name: str) -> ResponseReturnValue:
        """`prefixes` gives, for each deck, how the names of its fields begin."""
        style = {key: chosen(key, [*choices], next(iter(choices))) for key, (_, choices) in _STYLES.items()}

        def make() -> ResponseReturnValue:
            orders = [order for key in prefixes if (order := order_for(decks[key], prefixes[key])).print_ids]
            if not orders:
                raise _no_cards()
            with work_queue.take():
                pdf = backend.staff_actions.reprint(orders, style)
            kept = (*_STYLES, *(f"{key}-{field}" for key in decks for field in ("edition", "language")))
            backend.staff_actions.keep_reprint_style({key: request.args[key] for key in kept if key in request.args})
            return common.download(pdf, f"{name}-{style['paper']}.pdf")

        return common.attempt(make, reprints)

    @routes.get("/reprints")
    def reprints(fault: Words | None = None) -> str:
        snapshot = backend.snapshot
        return common.render(
            "reprints",
            _WORDS,
            fault,
            decks=decks,
            label_of=label_of,
            example_of=_example,
            editions_of=_editions,
            styles=_STYLES,
            languages=languages().items(),
            ticked=snapshot.missing_cards if "missing" in request.args else request.args.getlist("card"),
            has_missing=bool(snapshot.missing_cards),
            asked={**backend.staff_actions.reprint_style(), **request.args},
        )

    @routes.get("/reprints.pdf")
    def reprint_all() -> ResponseReturnValue:
        return download({key: f"{key}-" for key in decks}, "reprint")

    @routes.get("/reprints/<deck_id>.pdf")
    def reprint(deck_id: str) -> ResponseReturnValue:
        names = [booklet.name for booklet in (decks.get(deck_id) or abort(404)).booklets]
        booklet = next((name for name in names if name == request.args.get("booklet")), "reprint")
        return download({deck_id: ""}, f"{deck_id}-{booklet}")

    @routes.get("/reprints/pictures/<path:print_id>.svg")
    def card_picture(print_id: str) -> Response:
        item = next((deck.prints[print_id] for deck in decks.values() if print_id in deck.prints), None) or abort(404)
        card = Rect(-item.width_mm / 2, -item.height_mm / 2, item.width_mm, item.height_mm, WHITE)
        words = language(str(backend.snapshot.settings["table"]["language"]))
        return Response(svg_of((card, *item.art()), card, words, is_decoration=True), mimetype="image/svg+xml")


def _no_cards() -> RefusedError:
    return RefusedError(msg("Name from 1 to {most} cards, or choose a whole set.", most=MOST_CARDS), 400)


def _editions(deck: Deck) -> list[tuple[str, Words]]:
    """The latest first."""
    return [(str(number), _EDITIONS[number - 1]) for number in range(len(deck.editions), 0, -1)]


def _example(deck: Deck) -> Words:
    names = [spec.id.partition("/")[2] for spec in deck.specs]
    return msg("Such as: {names}", names=", ".join(names[index * len(names) // 7] for index in (1, 3, 6)))
