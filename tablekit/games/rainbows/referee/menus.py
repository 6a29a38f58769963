"""Entering moves with the buttons, and correcting what the kit believes."""

from collections.abc import Callable
from functools import partial

from tablekit.decks.rainbows.names import card_name
from tablekit.decks.rainbows.specs import BLOCK, KIND
from tablekit.engine.move import Move
from tablekit.games.rainbows.referee.questions import blocker_menu, hand_choice, kind_choice, player_choice, target_menu
from tablekit.games.rainbows.referee.table_referee import TableReferee
from tablekit.games.rainbows.rules import moves
from tablekit.games.rainbows.rules.rules import LARGEST_HAND
from tablekit.games.rainbows.rules.state import COMBO_NAMES
from tablekit.games.rainbows.ui import pictures
from tablekit.games.rainbows.ui.player_panels import hand_range
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg, player_name


def corrections(referee: TableReferee) -> list[Choice]:
    state = referee.state
    if state.is_over:
        return []
    entry = Choice(msg("Enter a move"), partial(entry_menu, referee))
    if not state.player:
        return [entry]
    carry_on = [Choice(msg("Carry on as the table lies"), referee.overrule)] if referee.alarm.raised else []
    return [
        *carry_on,
        Choice(msg("Correct a hand size"), partial(_hands_menu, referee)),
        Choice(msg("Claim a win"), partial(_claim_menu, referee)),
        *([] if state.is_closing or referee.decision.doubt else [entry]),
        *([Choice(msg("Say who misses a turn"), partial(target_menu, referee))] if state.fogs else []),
        Choice(msg("Correct the discard pile"), partial(_pile_menu, referee)),
        Choice(msg("Correct a player's combos"), partial(_combos_menu, referee)),
        Choice(msg("Agree a draw"), partial(_draw_menu, referee)),
    ]


def entry_menu(referee: TableReferee) -> Menu:
    state, enter = referee.state, referee.enter
    if not state.player:
        return _kinds_menu(referee, msg("Which card starts the discard pile?"), moves.Start)
    legal = referee.match.rules.legal_moves(state)
    discard = partial(_kinds_menu, referee, msg("Which card was discarded?"), moves.Discard)
    choices = [Choice(msg("Discard a card"), discard, picture=pictures.PILE_TOKEN)]
    for move in (move for move in legal if isinstance(move, moves.Take) and not state.has_drawn):
        label = msg("Take {card}", card=card_name(move.card))
        choices.append(Choice(label, partial(enter, move), picture=pictures.kind_token(KIND[move.card])))
    if moves.Resolve() in legal:
        choices.append(Choice(msg("Carry out the action"), partial(enter, moves.Resolve()), picture=pictures.GO_TOKEN))
    if blocks := [move for move in legal if isinstance(move, moves.Block)]:
        block = partial(enter, blocks[0]) if len(blocks) == 1 else partial(blocker_menu, referee, BLOCK)
        choices.append(Choice(msg("Block it"), block, picture=pictures.kind_token(BLOCK)))
    choices += (kind_choice(move.card, partial(enter, move)) for move in legal if isinstance(move, moves.PlayAction))
    for lay in (move for move in legal if isinstance(move, moves.LayCombo)):
        label = msg("Lay a {combo}", combo=COMBO_NAMES[lay.combo])
        choices.append(Choice(label, partial(enter, lay), picture=pictures.combo_token(lay.combo)))
    return Menu("enter", msg("What did {player} do?", player=player_name(state.player)), lambda: choices, columns=2)


def _kinds_menu(referee: TableReferee, title: Words, move_for: Callable[[str], Move]) -> Menu:
    choices = [kind_choice(kind, partial(referee.enter, move_for(kind))) for kind in referee.state.variant.kinds]
    return Menu("kinds", title, lambda: choices, columns=4)


def _players(referee: TableReferee) -> list[int]:
    return referee.state.variant.after(referee.state.player)


def _hands_menu(referee: TableReferee) -> Menu:
    state = referee.state

    def sizes(player: int) -> Menu:
        undrawn = state.holding(player) - state.seat(player).hand
        counts = range(undrawn, max(LARGEST_HAND, state.holding(player)) + 1)
        choices = [
            hand_choice(count, partial(referee.enter, moves.SetHand(player, count - undrawn))) for count in counts
        ]
        title = msg("{player}, how many cards now?", player=player_name(player))
        note = msg("Draw this turn's card first, and count it too.") if undrawn else None
        return Menu("size", title, lambda: choices, note, columns=4, marked=counts.index(state.holding(player)))

    choices = [player_choice(player, partial(sizes, player), hand_range(state, player)) for player in _players(referee)]
    return Menu("hands", msg("Whose hand?"), lambda: choices)


def _claim_menu(referee: TableReferee) -> Menu:
    choices = [player_choice(player, partial(referee.enter, moves.Claim(player))) for player in _players(referee)]
    return Menu("claim", msg("Who has won?"), lambda: choices, columns=2)


def _draw_menu(referee: TableReferee) -> Menu:
    choices = [
        Choice(msg("Yes, a draw"), partial(referee.enter, moves.AgreeDraw())),
        Choice(msg("No, play on"), lambda: None),
    ]
    return Menu("draw", msg("Does everyone agree to a draw?"), lambda: choices)


def _combos_menu(referee: TableReferee) -> Menu:
    def combos(player: int) -> Menu:
        choices = [
            Choice(
                COMBO_NAMES[combo],
                partial(referee.enter, moves.ToggleCombo(player, combo)),
                msg("Yes") if combo in referee.state.seat(player).combos else msg("No"),
                picture=pictures.combo_token(combo),
            )
            for combo in referee.state.variant.combos
        ]
        return Menu("sky", msg("Which is wrong for {player}?", player=player_name(player)), lambda: choices)

    choices = [player_choice(player, partial(combos, player)) for player in _players(referee)]
    return Menu("skies", msg("Whose combos?"), lambda: choices, columns=2)


def _pile_menu(referee: TableReferee) -> Menu:
    state = referee.state

    def cards() -> Menu:
        choices = [kind_choice(KIND[card], partial(referee.enter, moves.Gone(card))) for card in reversed(state.pile)]
        return Menu("gone", msg("Which card is not there?"), lambda: choices, msg("The top comes first."), columns=4)

    choices = [
        Choice(msg("The top card is wrong"), partial(_kinds_menu, referee, msg("Which is on top?"), moves.SetTop)),
        *([Choice(msg("Take a card off the list"), cards)] if state.pile else []),
        Choice(msg("Add a card under the top"), partial(_kinds_menu, referee, msg("Which card?"), moves.Bury)),
        Choice(msg("We are shuffling the discards in"), partial(referee.enter, moves.Reshuffle())),
    ]
    return Menu("pile", msg("Correct the discard pile"), lambda: choices)
