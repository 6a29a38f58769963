"""Typed moves, their stored text, and revising a match."""

import pytest

from tablekit.engine.match import Setup
from tablekit.engine.option import defaults
from tablekit.errors import IllegalMoveError, MalformedMoveError
from tablekit.games.ito.rules.moves import Reveal
from tablekit.installed import GAMES
from tablekit.ui.catalogues import language
from testbed.dealt_games import play_game, setup_for


def match_of(game_id, moves=""):
    game = GAMES[game_id]
    match = game.start(Setup(game_id, defaults((*game.table_options, *game.house_rules.options))))
    match.restore((text, at_s) for at_s, text in enumerate(filter(None, moves.split("; "))))
    return match


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("kumo", "jump", "no move called 'jump'"),
        ("kumo", "sand banana", "banana"),
        ("kumo", "lock c 2", "no team 'c'"),
        ("kumo", "lock a two", "not a whole number"),
        ("kumo", "lock a", "too few"),
        ("kumo", "next please", "too many"),
        ("kumo", "topic 999", "no such topic"),
        ("kumo", 'topic ["Soups"]', "no such topic"),
        ("kumo", "topic Soups", "is not a move"),
        ("rainbows", "discard pink-1", "no card 'pink-1'"),
        ("rainbows", "combo core sun-1 moon-1", "no card 'moon-1'"),
        ("rainbows", "ready pink", "no card 'pink'"),
        ("rainbows", "storm red-1", "no kind of card"),
        ("rainbows", "hand 1 -1", "not a whole number"),
        ("rainbows", "sky 1 castle", "castle"),
    ],
)
def test_malformed_text_is_named_and_is_not_an_illegal_move(game, text, cause):
    with pytest.raises(MalformedMoveError, match=cause) as raised:
        match_of(game).rules.parse(text)
    assert not isinstance(raised.value, IllegalMoveError)


def test_the_rules_list_what_is_legal():
    match = match_of("kumo", "lock a 3; reveal a 50; reveal a 9")
    listed = [str(move) for move in match.rules.legal_moves(match.state) if move.kind != "correct"]
    assert listed == [*(f"reveal a {n}" for n in range(1, 101) if n not in (9, 50)), "give-up", "next"]


@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_move_in_a_game_was_listed_and_reads_back_from_its_text(seed):
    match = play_game(setup_for(seed * 9))
    for before, step in zip((match.start, *(step.state for step in match.steps)), match.steps, strict=False):
        assert step.move.kind in {move.kind for move in match.rules.legal_moves(before)}
        assert match.rules.parse(str(step.move)) == step.move


def test_a_revision_withdraws_by_time_and_says_only_what_is_new():
    match = match_of("kumo", "lock a 4")
    for number, at_s in ((5, 1), (12, 2), (60, 2)):
        match.play(Reveal("a", number), at_s)
    match.take_news()
    said = match.revise(3, [(Reveal("a", 47), 9)], 9)
    revised, *retold = match.take_news()
    assert (revised.name, revised.fields, language().say(said)) == (
        "revised",
        {"since": 2},
        "Correction: 47. In order!",
    )
    assert [(event.fields["number"], event.is_quiet) for event in retold] == [(12, True), (47, True)]
    match.revise(2, [], 10)
    assert match.take_news()[0].fields == {"since": 9}
