"""Undo, corrections, entry without a camera, and going on after a power cut."""

import pytest

from tablekit.engine.match import SavedMatch
from tablekit.errors import IllegalMoveError
from tablekit.games.rainbows.rules import moves, rules
from tablekit.games.rainbows.rules.rules import RULES
from tablekit.games.rainbows.rules.state import Combo
from testbed.rainbows_table import CORE, RAINBOW, RainbowsTable


def test_an_undone_discard_stays_undone_while_it_lies_there_and_after_it_is_taken_back():
    table = RainbowsTable().discard("red-1").press("back").wait(3)
    assert table.moves == ["start green-3"]
    assert table.lift().discard("red-1").moves == ["start green-3", "discard red-1"]


def test_an_undone_combo_stays_undone_and_is_cleared_without_a_warning():
    table = RainbowsTable().lay(*CORE).press("back").wait(3).clear()
    assert (table.moves, table.warnings) == (["start green-3"], [])


def test_an_undone_take_is_put_back_without_a_discard():
    table = RainbowsTable().discard("red-1").lift().press("back").wait(3).discard("red-1")
    assert (table.moves, table.warnings) == (["start green-3", "discard red-1"], [])


def test_undo_gives_time_for_a_late_block():
    table = RainbowsTable().play("double-draw-1").press("back").wait(3)
    assert table.state.is_pending
    assert table.lay("cloud-block-1").discard("cloud-block-1").press("a").hands_held == [7, 6]


def test_undo_takes_back_a_win():
    table = RainbowsTable().nearly_won(1).discard("red-2").press("back").wait(3)
    assert (table.state.is_over, table.hands_held) == (False, [1, 7])


def test_back_takes_back_an_action_whose_effect_is_awaited():
    table = RainbowsTable().discard("red-1", "fog-skip-1").press("back").wait(2)
    assert (table.question, table.moves[-1]) == (None, "discard red-1")


def test_a_hand_size_is_corrected_with_this_turns_draw_counted():
    table = RainbowsTable().holds(1, 5).holds(2, 3).press("a")
    assert table.hands_held == [5, 3]


def test_a_win_can_be_claimed_when_the_count_has_drifted():
    assert RainbowsTable().nearly_won(2).table_menu("Claim a win", "Player 1").winners == [1]


def test_a_claim_needs_the_combos_which_can_be_corrected():
    table = RainbowsTable().combo(*RAINBOW).table_menu("Claim a win", "Player 1")
    assert (table.winners, table.warnings) == ([], ["early-claim"])
    table.table_menu("Correct a player's combos", "Player 1", "Core").table_menu("Claim a win", "Player 1")
    assert table.winners == [1]


def test_the_pile_can_be_corrected():
    table = RainbowsTable().discard("red-1", "blue-1")
    table.table_menu("Correct the discard pile", "Take a card off", "Red")
    table.table_menu("Correct the discard pile", "Add a card", "Sun")
    table.table_menu("Correct the discard pile", "The top card", "Rain").wait(3)
    assert (table.kinds_in_pile, table.turns) == (["green", "sun", "rain"], [1, 2, 1])


def test_players_can_say_that_they_are_reshuffling():
    table = RainbowsTable().discard("red-1").table_menu("Correct the discard pile", "We are shuffling")
    assert table.discard("blue-1").kinds_in_pile == ["red", "blue"]


def test_a_warning_can_be_overruled():
    table = RainbowsTable().play("wind-trade-1").press("a").lift(wait_s=3).table_menu("Carry on").discard("red-1")
    assert (table.turns, table.kinds_in_pile) == ([1, 2, 1], ["green", "red"])


def test_a_whole_game_is_entered_with_no_camera():
    table = RainbowsTable(game=None, first=None)
    table.has_camera = False

    def enter(*labels):
        table.press("hourglass").choose(*labels)

    table.wait().start("rainbows", is_replay=False)
    enter("Red")
    enter("Take Red")
    enter("Lay a Rainbow")
    table.press("a")
    enter("Fog Skip")
    enter("Block it")
    enter("Discard a card", "Blue")
    enter("Discard a card", "Sun")
    enter("Discard a card", "Rain")
    enter("Take Rain")
    table.holds(1, 2)
    enter("Lay a Core")
    assert (table.winners, table.turns, table.warnings) == ([1], [1, 2, 1, 2, 1], [])


def test_the_camera_picks_up_from_cards_that_were_entered_while_it_was_down():
    table = RainbowsTable()
    table.has_camera = False
    table.discard("red-2", "blue-2")
    table.press("hourglass").choose("Discard a card", "Red").press("hourglass").choose("Discard a card", "Blue")
    table.has_camera = True
    table.wait(3)
    assert (table.turns, table.state.pile) == ([1, 2, 1], ("green-3", "red", "blue-2"))
    assert (table.lift().wait(3).turns, table.state.pile) == ([1, 2, 1], ("green-3", "red-2"))


def test_a_game_resumes_from_its_moves_with_the_table_as_it_lay():
    table = RainbowsTable(is_replay=False).discard("red-1").lay(*CORE, "double-draw-1")
    before, match = table.state, table.kiosk.play.match
    moves = tuple((str(step.move), step.at_s) for step in match.steps)
    table.kiosk.resume(SavedMatch(match.setup, moves, table.now_s), table.now_s)
    assert table.wait(3).state == before
    assert (table.discard("double-draw-1").hands_held, table.warnings) == ([7, 7], [])


def test_playing_again_waits_for_the_old_pile_to_be_cleared():
    table = RainbowsTable("rainbow-race", is_replay=False).lay(*RAINBOW).press("a")
    assert table.state.is_over
    table.wait(3).press("a").wait(3)
    assert (table.state.round, table.state.player) == (2, 0)
    table.clear().lift(wait_s=1).discard("red-1").lay(*RAINBOW[1:], "wild-1")
    assert table.events("result") == [{"winner": 1, "round": 1}, {"winner": 1, "round": 2}]


@pytest.mark.parametrize(
    "text",
    ["start red-1", "take red-1", "resolve", "night", "ready", "target 2", "hand 3 1", "spend red-1", "again"],
)
def test_a_move_out_of_place_is_refused_and_changes_nothing(text):
    table = RainbowsTable()
    with pytest.raises(IllegalMoveError):
        table.kiosk.play.match.play(RULES.parse(text), 0)
    assert table.moves == ["start green-3"]


@pytest.mark.parametrize(
    "texts",
    [
        ["combo core sun-1"],
        ["combo rainbow red-1 orange-1 wild-1"],
        ["combo core sun-1 wild-1"],
        ["action fog-skip-1", "resolve", "target 2"],
        ["take red-1", "take green-3"],
        ["hand 2 9", "discard blue-1", "take blue-1"],
    ],
    ids=["half a Core", "part of a Rainbow", "a Wild in a Core", "a Fog on oneself", "two takes", "a late take"],
)
def test_the_rules_refuse_what_the_reader_would_never_offer(texts):
    match = RainbowsTable(players=3).discard("red-1").kiosk.play.match
    *before, last = map(RULES.parse, texts)
    for move in before:
        match.play(move, 0)
    with pytest.raises(IllegalMoveError):
        match.play(last, 0)


def test_a_combo_entered_with_the_buttons_carries_out_the_action_before_it():
    table = RainbowsTable().enter("Double Draw").enter("Lay a Core")
    assert (table.state.is_pending, table.hands_held) == (False, [7, 7])


def test_no_win_is_claimed_while_an_action_waits():
    table = RainbowsTable().nearly_won(1).lay("double-draw-1").table_menu("Claim a win", "Player 1")
    assert (table.winners, table.warnings) == ([], ["early-claim"])


@pytest.mark.parametrize("held", ["8", "10"])
def test_passing_a_player_over_says_what_their_hand_is_counted_as(held):
    table = RainbowsTable().table_menu("Correct a hand", "Player 1", held)
    assert "Wrong player" in table.screen
    said = "Player 1 is passed over, and counted as holding 7 cards."
    assert said in table.press("b").screen and said in table.said
    assert (table.turns, table.events("hand")[-1]) == ([1, 2], {"player": 1, "cards": 7})


def test_no_play_on_is_taken_though_every_explanation_ends_in_a_win():
    search = RainbowsTable().kiosk.play.referee.search
    combos = (moves.ToggleCombo(1, combo) for combo in (Combo.RAINBOW, Combo.CORE))
    search.explanations = [search.best.then(*combos, moves.SetHand(1, 0))]
    assert search.best.state.winner == 1
    search.answer_win(1, has_won=False)
    assert not search.best.state.is_over


@pytest.mark.parametrize(
    ("saved", "player", "hands"),
    [
        ("action storm-shuffle; resolve; storm red; hand 1 5; hand 2 7; hand 3 6; ready; discard red", 2, [4, 7, 6]),
        ("action storm-shuffle; discard red; unanswered; ready; discard blue", 3, [6, 7, 7]),
        ("action fog-skip; discard red; target 2; discard blue", 1, [6, 7, 7]),
        ("hand 1 9; action fog-skip; end; target 3; discard red; discard blue", 2, [7, 7, 7]),
    ],
)
def test_a_saved_game_with_answers_to_questions_that_have_gone_opens_as_it_was(saved, player, hands):
    match = rules.start(RainbowsTable(players=3).kiosk.play.match.setup)
    match.restore((text, 0) for text in f"start green; {saved}".split("; "))
    assert (match.state.player, [(seat.fewest, seat.hand) for seat in match.state.seats]) == (
        player,
        [*zip(hands, hands, strict=True)],
    )
