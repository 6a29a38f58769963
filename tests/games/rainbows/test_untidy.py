"""Each kind of ordinary, untidy play, by simulated people with arms."""

from dataclasses import replace

import pytest

from tablekit.decks.rainbows.specs import id_of
from tablekit.engine.people import raised
from tablekit.engine.script import Piece
from tablekit.games.rainbows.sim.habits import Buttons
from tablekit.geometry import Point
from testbed import sittings
from testbed.cameras import FilmCamera, SightingsCamera
from testbed.rainbows_table import CORE, RAINBOW
from tests.scenes import Scene

PILE, DRAW_PILE = Point(-20, -100), Point(-250, -100)
SET_OUT = (
    Piece("rainbows/play", Point(-380, 80)),
    Piece("rainbows/discard", Point(-110, -100)),
    Piece("rainbows/wild-4", DRAW_PILE, face_up=False),
)


class Game(Scene):
    def __init__(self, players=2, game="rainbows", **values):
        super().__init__(game, SET_OUT, players, players=players, **values)
        self.discard(1, "blue-3")

    def discard(self, player, card, dx=0, wait_s=None):
        return self.lay(id_of(card), PILE.x + dx, PILE.y, player, self.rng.uniform(-20, 20), wait_s)

    def draw(self, player):
        return self.do(self.arm(player).to(DRAW_PILE).pause(0.2)).wait(0.5)

    def spread(self, player, cards, pitch_mm=70, x=-295, y=80):
        """One by one, with the arm staying."""
        arm = self.arm(player)
        for place, card in enumerate(cards):
            piece = Piece(id_of(card), Point(x + pitch_mm * place, y), 2 * place)
            arm.lay(piece, origin=piece.at.plus(Point(0, 50)) if place else None).pause(0.2)
        return self.do(arm).wait(0.5)

    def combo(self, player, cards, **where):
        return self.spread(player, cards, **where).take(*map(id_of, cards), player=player)

    def play(self, player, action):
        self.spread(player, [action])
        return self.slide([id_of(action)], PILE.x + 295, PILE.y - 80, player)

    def told(self, *camera):
        """What stands at the end, in short."""
        self.sitting = self.watched(*camera)
        names = ("take", "discard", "combo", "action", "warning", "result")
        return [
            " ".join(map(str, (event.name, *event.fields.values())))
            for _, event in self.sitting.standing
            if event.name in names
        ]


def test_a_turn_ended_aloud_is_known_by_the_next_players_arm():
    assert Game().combo(1, CORE).discard(2, "green-1").told() == ["combo 1 core", "discard 2 green"]
    assert Game().combo(1, CORE).discard(1, "green-1").told() == ["combo 1 core", "discard 1 green"]


def test_a_turn_ends_as_the_next_player_draws():
    game = Game().draw(1).discard(1, "red-1").draw(2).discard(2, "red-2").draw(1).combo(1, CORE).draw(2)
    assert game.watched().fields("turn")[-1] == {"player": 2}


def test_a_discard_that_could_not_be_read_does_not_put_the_turns_out_of_step():
    game = Game(players=5).take(id_of("blue-3")).lay(id_of("green-1"), *PILE, face_up=False).wait()
    game.take(id_of("green-1"), player=2).play(2, "wind-trade-1").discard(2, "red-1").draw(3).discard(3, "red-2")
    assert game.told() == [
        "take 1 blue",
        "action 2 wind-trade",
        "discard 2 red",
        "warning missed-turn",
        "discard 3 red",
    ]


def test_a_whole_turn_of_drawing_and_passing_aloud_is_counted():
    game = Game().draw(1).combo(1, CORE).draw(2).discard(2, "red-1").draw(1).draw(2).discard(2, "red-2")
    assert game.told() == ["combo 1 core", "discard 2 red", "discard 2 red"]


def test_arms_are_not_believed_where_one_person_lays_every_card():
    game = Game().discard(1, "red-1").discard(1, "red-2").combo(1, CORE).press("a").discard(1, "red-3")
    assert game.told() == ["discard 1 red", "discard 2 red", "combo 1 core", "discard 2 red"]


def test_play_answers_whether_an_action_on_the_pile_was_played():
    played = Game().discard(1, "fog-skip-1").discard(1, "red-1").discard(1, "green-1").discard(2, "yellow-1")
    assert played.told() == ["action 1 fog-skip", "discard 1 red", "discard 1 green", "discard 2 yellow"]
    assert Game().discard(1, "fog-skip-1").discard(2, "red-1").told() == ["discard 1 fog-skip", "discard 2 red"]


def test_a_combo_laid_under_a_question_counts():
    assert Game().discard(1, "wind-trade-1").combo(1, CORE).told() == ["action 1 wind-trade", "combo 1 core"]


def test_the_turn_that_is_skipped_answers_who_misses_a_turn():
    game = Game(3).discard(1, "red-1").discard(2, "red-2").discard(3, "red-3").play(1, "fog-skip-1")
    game.discard(1, "green-1").discard(2, "green-2").discard(1, "green-3").discard(2, "yellow-1")
    assert (game.told()[-2:], game.sitting.fields("fogged")) == (
        ["discard 1 green", "discard 2 yellow"],
        [{"player": 3}],
    )


@pytest.mark.parametrize(("players", "first", "second"), [(3, 2, 3), (3, 3, 2), (5, 4, 2), (6, 5, 3), (6, 3, 6)])
def test_two_blocks_before_the_seats_are_known_are_settled_by_the_next_turn(players, first, second):
    game = Game(players).spread(1, ["wind-trade-1"]).spread(first, ["cloud-block-1"], x=-220)
    game.spread(second, ["cloud-block-2"], x=-145).wait(2)
    game.take(*map(id_of, ("wind-trade-1", "cloud-block-1", "cloud-block-2")))
    game.discard(1, "red-1").discard(2, "green-1").discard(3, "yellow-1")
    blocks = [f"action {player} cloud-block" for player in (first, second)]
    assert game.told()[1:] == [*blocks, "discard 1 red", "discard 2 green", "discard 3 yellow"]


def handed_over(game, at):
    game.do(game.arm(1).to(at).pause(0.6), 0.2)
    return game.do(game.arm(2).to(at).pause(0.4)).wait(0.7)


@pytest.mark.parametrize("at", [Point(150, 60), DRAW_PILE], ids=["in the open", "over the draw pile"])
def test_a_card_that_is_handed_over_is_no_draw_and_shows_that_a_wind_trade_was_played(at):
    game = Game().draw(1).combo(1, CORE).discard(1, "red-1").draw(2).discard(2, "red-2")
    game = handed_over(handed_over(game.draw(1).discard(1, "wind-trade-1"), at), at).draw(2).discard(2, "red-3")
    assert game.told()[-2:] == ["action 1 wind-trade", "discard 2 red"]
    assert [fields["player"] for fields in game.sitting.fields("turn")] == [1, 2, 1, 2, 1]


def test_one_seats_habit_of_playing_on_the_pile_is_not_taken_for_the_tables():
    game = Game().draw(1).discard(1, "wind-trade-1").discard(1, "red-1").draw(2).discard(2, "wind-trade-2")
    assert game.draw(1).discard(1, "green-1").told()[::2] == ["action 1 wind-trade", "discard 2 wind-trade"]


def test_a_mug_that_one_player_keeps_reaching_for_is_not_the_draw_pile():
    game = Game().draw(1).combo(1, CORE).draw(2).combo(2, ("sun-2", "rain-2")).draw(1)
    for _ in range(2):
        game.do(game.arm(2).to(Point(200, 0)).pause(0.3)).wait(1)
    assert game.discard(1, "red-1").told()[-1] == "discard 1 red"
    assert [fields["player"] for fields in game.sitting.fields("turn")] == [1, 2, 1, 2]


def test_the_draw_pile_is_found_again_where_it_is_put_down():
    game = Game().draw(1).combo(1, CORE).draw(2).combo(2, ("sun-2", "rain-2")).draw(1).discard(1, "red-1")
    for player, card in ((2, "red-2"), (1, "red-3"), (2, None), (1, None)):
        game.do(game.arm(player).to(Point(200, -100)).pause(0.2)).wait(0.5)
        game = game.discard(player, card) if card else game
    assert [fields["player"] for fields in game.wait(1).watched().fields("turn")] == [1, 2, 1, 2, 1, 2, 1]


def test_a_guess_that_play_has_borne_out_does_not_hold_up_a_win():
    game = Game(3, "rainbow-race", actions=True).draw(1).play(1, "fog-skip-1").discard(1, "red-2")
    game.draw(2).discard(2, "red-3").draw(1).spread(1, RAINBOW)
    assert (game.told()[-1], game.sitting.asked_s) == ("result 1 1", [])


def test_an_arm_answers_who_blocked():
    game = Game(3).discard(1, "red-1").discard(2, "red-2").discard(3, "red-3").spread(1, ["wind-trade-1"])
    game.spread(3, ["cloud-block-1"], x=-220).take(id_of("wind-trade-1"), id_of("cloud-block-1"))
    assert game.told()[-1] == "action 3 cloud-block"


def test_play_goes_on_past_a_storm():
    game = Game().play(1, "storm-shuffle-1").discard(1, "red-1").discard(2, "red-2")
    assert sorted(game.told()) == ["action 1 storm-shuffle", "discard 1 red", "discard 2 red"]


@pytest.mark.parametrize(
    "where", [{"pitch_mm": 32}, {"x": -100, "y": 215}, {"pitch_mm": 110}], ids=["overlapping", "in front", "wide"]
)
def test_a_combo_counts_however_it_is_laid(where):
    assert Game(game="rainbow-race").spread(1, RAINBOW, **where).told() == ["combo 1 rainbow", "result 1 1"]


def fanned():
    game = Game()
    fan = [Piece(id_of(card), Point(-295 + 24 * place, 80), 3 * place) for place, card in enumerate(RAINBOW)]
    return game.do(game.arm().lay(*fan)).wait(3), fan


def test_a_close_fan_is_asked_to_be_spread_and_then_counts_even_after_the_turn():
    game, fan = fanned()
    spread = [replace(piece, at=Point(-295 + 70 * place, 80)) for place, piece in enumerate(fan)]
    game.discard(1, "red-2").do(game.arm().grasp(*fan).move(*spread, seconds=0.8))
    assert sorted(game.told(FilmCamera)) == ["combo 1 rainbow", "discard 1 red", "warning spread-cards"]


def test_a_core_with_one_card_half_covered_is_asked_to_be_spread():
    game, pair = Game(), [Piece(id_of(card), Point(24 * place, 110)) for place, card in enumerate(CORE)]
    assert game.do(game.arm().lay(*pair)).wait(2).watched(FilmCamera, surface="felt").warnings == ["spread-cards"]


def test_a_take_that_was_hidden_is_put_right_when_its_card_comes_back():
    game = Game().discard(1, "red-1").take(id_of("red-1"), player=2, wait_s=0.2).discard(2, "orange-1")
    game.discard(1, "yellow-1").lay(id_of("red-1"), *PILE, 2, 180)
    assert game.told() == ["discard 1 red", "take 2 red", "discard 2 orange", "discard 1 yellow", "discard 2 red"]


def test_a_taken_card_may_go_straight_into_a_combo():
    game = Game().discard(1, "sun-1").spread(2, ["rain-1"]).slide([id_of("sun-1")], -205, 180, player=2)
    assert game.told()[1:] in (["take 2 sun", "combo 2 core"],)


def test_a_pile_that_creeps():
    game = Game()
    for turn, card in enumerate(RAINBOW + CORE):
        game.discard(1 + turn % 2, card, dx=25 * (turn + 1))
    assert game.told() == [f"discard {1 + turn % 2} {card[:-2]}" for turn, card in enumerate(RAINBOW + CORE)]


def test_a_pile_that_is_pushed_elsewhere():
    game = Game().discard(1, "red-1").slide([id_of("blue-3"), id_of("red-1")], 200).take(id_of("red-1"), player=2)
    assert game.discard(2, "green-1", dx=200).told() == ["discard 1 red", "take 2 red", "discard 2 green"]


def test_a_discard_tossed_wide_of_the_pile():
    game = Game().discard(1, "red-1").discard(2, "green-1", dx=115).discard(1, "yellow-1")
    assert game.told() == ["discard 1 red", "discard 2 green", "discard 1 yellow"]


@pytest.mark.parametrize("height_mm", [35, 110])
def test_cards_held_over_the_pile_are_nothing_and_are_never_named(height_mm):
    game = Game()
    held = Piece(id_of("day-1"), PILE, height_mm=height_mm)
    game.do(game.arm(2).bring(held).move(held).pause(5).carry_off()).discard(1, "red-1")
    assert game.told() == ["discard 1 red"]
    assert not any(event.name == "revised" for _, event in game.sitting.events)


def test_a_look_under_the_top_is_nothing():
    game = Game().discard(1, "red-1")
    top = game.lying[id_of("red-1")]
    lifted = raised([replace(top, at=top.at.plus(Point(70, 40)))], 50)
    game.do(game.arm(2).grasp(top).move(*lifted).pause(0.8).move(game.moved(top.id))).discard(2, "green-1")
    assert game.told() == ["discard 1 red", "discard 2 green"]


def test_two_discards_as_one():
    game = Game().play(1, "double-draw-1")
    game.do(game.arm().lay(Piece(id_of("red-1"), PILE, 10), Piece(id_of("green-1"), PILE, 12))).discard(2, "yellow-1")
    assert game.told() == ["action 1 double-draw", "discard 1 green", "discard 2 yellow"]


def test_a_hand_kept_face_up_on_the_table_is_not_played():
    game = Game()
    hand = ("fog-skip-1", "sun-1", "rain-1", "red-1", "red-2")
    game.do(game.arm().lay(*(Piece(id_of(card), Point(-100 + 68 * n, 225)) for n, card in enumerate(hand)))).wait()
    game.lay(id_of("wind-trade-1"), 240, 225).slide([id_of("red-2")], PILE.x - 172, PILE.y - 225)
    assert game.told() == ["discard 1 red"]


@pytest.mark.parametrize("buttons", [Buttons.NEVER, Buttons.RIGHTLY])
@pytest.mark.parametrize("seed", range(5))
def test_an_untidy_game_ends_on_its_winner(seed, buttons):
    score = sittings.score_rainbows(
        sittings.untidy_sitting("rainbows", "tests", seed, SightingsCamera, buttons=buttons)
    )
    assert [score[key] for key in ("wrong_winner", "no_result_or_storm", "stranded", "faults")] == [0, 0, 0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_wrong_answers_break_nothing(seed):
    sitting = sittings.untidy_sitting("rainbows", "tests", seed, SightingsCamera, buttons=Buttons.ANYHOW)
    assert sitting.fields("turn") and "referee-fault" not in sitting.warnings


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(6, id="an action and two Blocks go straight on the pile, with no draw between"),
        pytest.param(20, id="a round of turns with only a draw follows a Storm"),
        pytest.param(24, id="the draw pile moves, and Night wins"),
        pytest.param(215, id="a Rainbow is laid while a Storm's cards may be on the table"),
        pytest.param(206, id="every seat puts a card back into the draw pile, in turn"),
    ],
)
def test_a_game_with_a_rare_moment(seed):
    score = sittings.score_rainbows(sittings.untidy_sitting("rainbows", "t1", seed, SightingsCamera))
    assert [score[key] for key in ("wrong_winner", "stranded", "wrong_turns", "false_warnings")] == [0, 0, 0, 0]


def test_a_pile_that_is_put_back_in_two_parts_is_found_where_players_go_on_discarding():
    sitting = sittings.untidy_sitting("rainbows", "figures-3", 97, SightingsCamera, buttons=Buttons.RIGHTLY)
    assert [sittings.score_rainbows(sitting)[key] for key in ("wrong_winner", "no_result", "wrong_turns")] == [0, 0, 0]
