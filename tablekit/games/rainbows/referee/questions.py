"""What the kit cannot see. It asks only once play has stopped, and play that goes on answers for the players."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tablekit.decks.rainbows.names import NAMES
from tablekit.decks.rainbows.specs import FOG
from tablekit.games.rainbows.referee.search import Doubt
from tablekit.games.rainbows.referee.table_referee import TableReferee
from tablekit.games.rainbows.rules import actions, moves, turns
from tablekit.games.rainbows.rules.state import Wait
from tablekit.games.rainbows.ui import pictures
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg, player_name, plural


def question(referee: TableReferee) -> Menu | None:
    state, doubt, has_stopped = referee.state, referee.decision.doubt, referee.has_stopped
    is_fog_new = state.action is not None and state.action.kind == FOG and not state.is_pending
    if state.is_over:
        return None
    if referee.context.is_simulated and Wait.STORM in state.waits and not state.named:
        # The other seats are the kit's own, so they must be told.
        asked = storm_menu(referee)
    elif has_stopped and (winner := referee.search.likeliest_winner()):
        asked = _about_win(referee, winner)
    elif has_stopped and doubt is Doubt.BLOCKER:
        asked = blocker_menu(referee, referee.decision.card)
    elif state.fogs and (referee.is_consulted or (has_stopped and (is_fog_new or turns.is_next_in_doubt(state)))):
        asked = target_menu(referee)
    else:
        return None
    # A question fills the screen, so a warning has no other place.
    return replace(asked, note=referee.trouble or asked.note)


def player_choice(player: int, action: Callable[[], Menu | None], value: Words | None = None) -> Choice:
    return Choice(player_name(player), action, value, picture=pictures.player_token(player))


def kind_choice(kind: str, action: partial[None]) -> Choice:
    return Choice(NAMES[kind], action, picture=pictures.kind_token(kind))


def hand_choice(cards: int, action: partial[None]) -> Choice:
    return Choice(plural("{n} card", "{n} cards", cards), action)


def blocker_menu(referee: TableReferee, card: str) -> Menu:
    players = actions.possible_blockers(referee.state)
    choices = [player_choice(player, partial(referee.enter, moves.Block(card, player))) for player in players]
    return Menu(f"blocker-{card}", msg("Who blocked?"), lambda: choices, columns=2)


def target_menu(referee: TableReferee) -> Menu:
    state = referee.state
    choices = [player_choice(player, partial(referee.enter, moves.Target(player))) for player in state.fogs[0]]
    return Menu(f"target-{state.turn}-{len(state.fogs)}", msg("Who misses a turn?"), lambda: choices, columns=2)


def storm_menu(referee: TableReferee) -> Menu:
    kinds = referee.state.variant.combo_kinds
    choices = [kind_choice(kind, partial(referee.enter, moves.NameStorm(kind))) for kind in kinds]
    return Menu(f"storm-{referee.state.turn}", msg("Which card did Storm Shuffle name?"), lambda: choices, columns=4)


def _about_win(referee: TableReferee, player: int) -> Menu:
    choices = [
        Choice(msg("Yes"), partial(referee.answer_win, player, True)),
        Choice(msg("No, play on"), partial(referee.answer_win, player, False)),
    ]
    return Menu(f"win-{player}", msg("Has {player} won?", player=player_name(player)), lambda: choices)
