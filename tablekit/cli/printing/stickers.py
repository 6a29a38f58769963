"""What `tablekit print --stickers` makes: all that a bought Chasing Rainbows deck lacks."""

from collections.abc import Sequence

from tablekit.cli.printing.choices import card_named
from tablekit.cli.printing.order import Order
from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.deck import DECK, TILES
from tablekit.decks.rainbows.names import NAMES
from tablekit.errors import BadInputError
from tablekit.printing.kit import Edition, File
from tablekit.printing.stickers import Sticker
from tablekit.ui.message import msg


def sticker_files(order: Order) -> list[File]:
    if all(deck is not DECK for deck in order.decks):
        raise BadInputError("Only Chasing Rainbows has stickers. Leave out --game.")
    if order.is_oversized:
        raise BadInputError("Stickers have one size, whatever the size of the cards. Leave out --oversized.")
    if order.pack or order.wants_braille or order.wants_duplex_test:
        raise BadInputError("--stickers makes stickers only. Leave out --topics, --braille and --duplex-test.")
    edition = Edition(order.style, order.language)
    if order.card_ids:
        stickers = _stickers([card_named(card_id, [DECK])[1].id for card_id in order.card_ids])
        return [edition.stickers(f"{DECK.id}-stickers-reprints", msg("{deck}: reprints", deck=DECK.name), stickers)]
    sets = [booklet for booklet in DECK.booklets if booklet is not TILES]
    tiles = [DECK.prints[tile_id] for tile_id in TILES.print_ids]
    return [
        edition.sticker_guide(DECK, _stickers(sets[0].print_ids)[0]),
        *(edition.stickers(f"{DECK.id}-stickers-{each.name}", each.title, _stickers(each.print_ids)) for each in sets),
        edition.cards(f"{DECK.id}-{TILES.name}", TILES.title, tiles, DECK),
    ]


def _stickers(card_ids: Sequence[str]) -> list[Sticker]:
    if others := [card_id for card_id in card_ids if card_id not in specs.FACES]:
        raise BadInputError(f"{others[0]} takes no sticker: only the faces of playing cards do.")
    return [
        Sticker(specs.FACES[id], msg("{card} · set {set}", card=NAMES[specs.KIND_BY_ID[id]], set=specs.SET_BY_ID[id]))
        for id in card_ids
    ]
