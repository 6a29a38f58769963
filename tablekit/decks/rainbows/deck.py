"""Everything in the Chasing Rainbows box."""

from dataclasses import replace
from functools import partial

from tablekit.decks.rainbows import art, faces, first_edition, specs
from tablekit.decks.rainbows.names import LABELS, MEANINGS, NAMES
from tablekit.engine.game import Booklet, Box, Caption, Deck, Print
from tablekit.ui.message import msg

_QUICK_START = msg(
    "Chasing Rainbows. Deal 7 cards each and turn one up to start the discard pile. On your turn, draw a card or take "
    "the top discard, unless it is an action. Then you may play one action and lay whole combos: a Rainbow is all 7 "
    "colours, with Wilds for any; a Core is Sun and Rain; a Legend is Day and Night. Last, you may discard one card, "
    "and must get down to 7. Never discard Day, and Night only to win. Lay a Rainbow and a Core, then empty your hand "
    "to win."
)

_TILES = {
    specs.DISCARD_TILE: msg("The discard pile lies beside this tile, at its arrow."),
    specs.PLAY_TILE: msg("Lay combos, actions and Cloud Blocks in a row from this tile's arrow."),
}
_SIZE = (specs.WIDTH_MM, specs.HEIGHT_MM)
_BACK = Print(specs.BACK_ID, *_SIZE, art.back)
_PRINTS = (
    *(Print(card_id, *_SIZE, partial(first_edition.face, card_id), specs.BACK_ID) for card_id in specs.FACES),
    *(Print(spec.id, spec.width_mm, spec.height_mm, partial(art.tile, spec)) for spec in _TILES),
    _BACK,
)
_CAPTIONS = {
    card_id: Caption(NAMES[kind], MEANINGS[kind], LABELS[kind], partial(first_edition.face_relief, kind))
    for card_id, kind in specs.KIND_BY_ID.items()
} | {
    spec.id: Caption(art.TILE_NAMES[spec.id], meaning, relief=partial(art.tile_relief, spec))
    for spec, meaning in _TILES.items()
}

TILES = Booklet("tiles", msg("Chasing Rainbows: discard and play tiles"), tuple(spec.id for spec in _TILES))

_FIRST_EDITION = Deck(
    id="rainbows",
    name=msg("Chasing Rainbows"),
    specs=specs.SPECS,
    prints={item.id: item for item in _PRINTS},
    booklets=(
        Booklet("set-1", msg("Chasing Rainbows: set one, for 2 players"), specs.in_set(1)),
        Booklet("set-2", msg("Chasing Rainbows: set two, added for 3 or 4"), specs.in_set(2)),
        Booklet("set-3", msg("Chasing Rainbows: set three, added for 5 or 6"), specs.in_set(3)),
        TILES,
    ),
    captions=_CAPTIONS,
    box=Box(_BACK, 22, _QUICK_START, msg("Make one box for each set.")),
    oversize=1.4,
)

# The back is the first edition's, so the cards of both can be shuffled together.
DECK = replace(
    _FIRST_EDITION,
    prints={
        **_FIRST_EDITION.prints,
        **{
            key: Print(key, *_SIZE, partial(faces.face, key), specs.BACK_ID, partial(faces.face, key, is_plain=True))
            for key in specs.FACES
        },
    },
    captions=_CAPTIONS
    | {key: replace(_CAPTIONS[key], relief=partial(faces.face_relief, kind)) for key, kind in specs.KIND_BY_ID.items()},
    earlier=_FIRST_EDITION,
)
