"""Whatever happens at the table, the referee carries on, and its moves alone give its state."""

import random

import pytest

from tablekit.decks.rainbows.specs import in_set, name_of
from tablekit.games.rainbows.rules import rules
from tablekit.ui.catalogues import language
from testbed.rainbows_table import PILE_AT, RainbowsTable

CARDS = [name_of(card) for card in in_set(1)]


def meddle(table, rng):
    card = rng.choice([card for card in CARDS if card not in (*table.pile, *table.row)] or [None])
    wait_s = rng.choice((0.1, 0.4, 0.4, 1))
    match rng.randrange(12):
        case 0 | 1 if card:
            table.discard(card, wait_s=wait_s)
        case 2 if card:
            table.lay(card, wait_s=wait_s)
        case 3 if table.row:
            table.discard(rng.choice(table.row), wait_s=wait_s)
        case 4:
            table.clear()
        case 5 if table.pile:
            table.lift(wait_s)
        case 6:
            table.rest_hand(PILE_AT) if rng.random() < 0.3 else table.uncover()
        case 7:
            table.has_camera = rng.random() < 0.8
        case 8 if not table.kiosk.menu:
            table.press("back", held=True).press(*["b"] * rng.randrange(5), "a")
        case _:
            table.press(rng.choice(("a", "a", "a", "b", "hourglass", "back")))


@pytest.mark.parametrize("seed", range(12))
def test_meddling_never_breaks_the_referee(seed):
    rng = random.Random(seed)
    game = "rainbows" if seed % 4 else "rainbow-race"
    table = RainbowsTable(game, players=2 + seed % 3)
    play = table.kiosk.play
    for _ in range(150):
        meddle(table, rng)
        assert table.screen
        assert language().say(play.describe())
        state = play.match.state
        copies = [card for card in (*state.pile, *state.played, *state.laid) if card in CARDS]
        assert len(copies) == len(set(copies))
    again = rules.start(play.match.setup)
    again.restore((str(step.move), step.at_s) for step in play.match.steps)
    assert again.state == play.match.state
