"""Games of Chasing Rainbows from a dealer that sees every hand, to check the rules and the camera path against."""

from dataclasses import dataclass
from itertools import product

from tablekit.decks.rainbows import specs
from tablekit.engine.match import Setup
from tablekit.games.rainbows.rules import rules
from tablekit.games.rainbows.rules.state import CLASSIC, RACE, Variant
from tablekit.games.rainbows.sim import tidy
from tablekit.games.rainbows.sim.dealer import Dealer
from tablekit.installed import GAMES
from tablekit.runtime.replay import Replay
from tablekit.sim.film import film, some_room
from tablekit.vision.watcher import Watcher

_BOTH = (False, True)
VARIANTS = [
    *((CLASSIC, {"quick_game": quick, "block_a_block": twice}) for quick, twice in product(_BOTH, _BOTH)),
    *(
        (RACE, {"core": core, "actions": actions, "quick_game": False, "block_a_block": core})
        for core, actions in product(_BOTH, _BOTH)
    ),
]
SETUPS = [(game, {**values, "players": players}) for players in range(2, 7) for game, values in VARIANTS]
TOLD = ("turn", "combo", "action", "take", "discard", "warning", "result")
# A press comes between two frames.
_BEFORE_FRAME_S = 0.05


def setup_for(seed):
    """Every variant with every number of players, in turn."""
    return Setup(*SETUPS[seed % len(SETUPS)], seed)


def dealer_for(setup):
    """In every fourth round of set-ups the players are careless, so that the draw pile runs out."""
    is_careless = setup.seed // len(SETUPS) % 4 == 3
    return Dealer(Variant.of(setup), setup.seed, whim=0.7 * is_careless)


def check_game(seed):
    """Tells the rules only what is public, and compares them with the dealer after each move."""
    setup = setup_for(seed)
    match, dealer = rules.start(setup), dealer_for(setup)
    boxed = (specs.name_of(card) for number in range(dealer.variant.sets) for card in specs.in_set(number + 1))
    deck = sorted(card for card in boxed if specs.KIND[card] in dealer.variant.kinds)
    for dealt in dealer.game():
        match.play(dealt.move, 0)
        believed, true = _believed(match.state), _true(dealer)
        assert believed == true, f"seed {seed}, move {len(match.steps)} ({dealt.move}): {believed} but {true}"
        assert _all_cards(dealer) == deck, f"seed {seed}, move {len(match.steps)}: a card is lost or doubled"
    assert match.state.is_over, f"seed {seed}: the game did not end"
    assert not any(event.name == "warning" for event in match.take_news()), f"seed {seed}: a warning"
    return match


def _believed(state):
    seats = [(seat.hand, set(seat.combos), seat.skips) for seat in state.seats]
    return state.player, state.winner, seats, list(state.pile), list(state.played), state.stock


def _true(dealer):
    seats = [
        (len(hand) + dealer.owed * (seat == dealer.player), set(dealer.combos[seat]), dealer.skips[seat])
        for seat, hand in dealer.hands.items()
    ]
    return dealer.player, dealer.winner, seats, dealer.pile, dealer.row, len(dealer.stock) - dealer.owed


def _all_cards(dealer):
    laid = [combo for combos in dealer.combos.values() for combo in combos.values()]
    return sorted(
        card for heap in (dealer.stock, dealer.pile, dealer.row, *dealer.hands.values(), *laid) for card in heap
    )


def play_game(setup):
    match = rules.start(setup)
    for dealt in dealer_for(setup).game():
        match.play(dealt.move, 0)
    return match


def told(events):
    return [(event.name, dict(event.fields)) for event in events if event.name in TOLD]


@dataclass(frozen=True)
class Filmed:
    expected: list
    seen: list
    length_s: float

    @property
    def names_the_winner(self):
        return [event for event in self.seen if event[0] == "result"] == self.expected[-1:]


def film_game(setup):
    """Renders a whole game with hands, and referees the frames."""
    game, seed = GAMES[setup.game_id], setup.seed
    script = tidy.staged(dealer_for(setup), seed)
    watcher, referee, events = Watcher(game.deck.specs), Replay(game, setup.values), []
    for frame, press in film(game.deck, script, some_room(seed), seed, referee.question):
        referee.expect([(frame.at_s - _BEFORE_FRAME_S, press)] if press else [])
        events += (event for _, event in referee.see(watcher.watch(frame), frame.at_s))
    return Filmed(told(play_game(setup).take_news()), told(events), referee.now_s)
