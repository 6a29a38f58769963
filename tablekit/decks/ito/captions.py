"""The cards of ito, for someone who cannot see them."""

from functools import partial

from tablekit.decks.ito import specs, topics
from tablekit.decks.ito.art import OATH_LINES, tile_arrow
from tablekit.engine.game import Caption
from tablekit.ui.message import msg, sentences
from tablekit.ui.palette import BLACK


def _topic_card(number: int) -> Caption:
    lines = (
        msg("{topic}: 1 is “{low}”, 100 is “{high}”.", topic=topic.title, low=topic.low, high=topic.high)
        for topic in topics.on_card(number)
    )
    return Caption(msg("Topics {number}", number=number), sentences(*lines))


_NUMBER = msg("Your secret number, from 1 to 100. Describe it, but never say it.")
_ARROW = partial(tile_arrow, BLACK)

CAPTIONS = {
    **{spec.id: Caption(str(number), _NUMBER) for number, spec in specs.NUMBERS.items()},
    specs.ZERO["a"].id: Caption(
        msg("Zero A"),
        msg("Lay it at one end of the table, with its arrow pointing along the row. Low numbers go nearest to it."),
        relief=_ARROW,
    ),
    specs.ZERO["b"].id: Caption(
        msg("Zero B"), msg("It starts the second team's row, or carries on a row of more than 15 cards."), relief=_ARROW
    ),
    **{spec.id: _topic_card(number) for number, spec in specs.TOPICS.items()},
    specs.OATH.id: Caption(msg("Oath"), sentences(*OATH_LINES)),
}
