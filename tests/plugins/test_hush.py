"""The example, and what the engine gives it."""

from contextlib import closing
from dataclasses import replace

from tablekit.engine.match import Setup
from tablekit.engine.option import default_settings
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.services import Services
from tablekit.runtime.session import Session
from tablekit.runtime.settings_sections import sections_for
from tablekit.sim.tabletop import TableTop
from tablekit.ui.catalogues import language
from tablekit.ui.message import msg
from testbed.story import Story
from tests.games.rainbows.plain_camera import perform, watch


class HushTable(Story):
    def __init__(self, game, kiosk=None, **values):
        super().__init__(kiosk or Kiosk([game], default_settings(sections_for([game])), Services()))
        self.wait().kiosk.start(game, values, self.now_s)
        self.wait(1)

    def lay(self, *numbers):
        """Each hides the one before."""
        for number in numbers:
            self.cards.clear()
            self.put(number, f"ito/{number}", 40 + number % 5, 10).wait(0.8)
        return self

    def gather(self):
        return self.take(*self.cards).wait(5)

    @property
    def state(self):
        return self.kiosk.play.match.state


def test_a_late_card_costs_a_life_and_gathering_the_pile_begins_the_next_level(hush):
    table = HushTable(hush).lay(40, 12)
    assert (table.state.lives, table.events("played")[-1]) == (2, {"number": 12, "late": True})
    assert "12 was too late." in table.said
    assert "Deal 2 cards each." in table.gather().screen
    assert table.lay(12, 13, 50, 99).state.laid == (12, 13, 50, 99)
    assert table.warnings == []


def test_the_last_life_ends_the_game_and_cards_that_follow_change_nothing(hush):
    table = HushTable(hush, players=6, lives=1).lay(40, 12, 50, 60, 70, 80)
    assert table.events("result") == [{"success": False, "level": 1, "round": 1}]
    assert table.events("revised") == []
    assert table.gather().press("a").state.round == 2


def test_a_peek_is_nothing_and_nor_is_a_used_card_that_is_heaped_in_view(hush):
    table = HushTable(hush)
    table.reach((0, 30)).put(4, "ito/4", 0, 0, height_mm=40).wait(2).take(4).uncover().wait(1)
    table.reach((0, 10)).put(5, "ito/5", 0, 0).wait(3).take(5).uncover().wait(1)
    assert table.state.laid == ()
    table.lay(20, 30).take(30).wait(2).put(20, "ito/20", -300, 100).wait(10)
    assert (table.state.level, table.state.laid) == (2, ())


def test_an_undone_card_is_not_played_again_while_it_lies_there(hush):
    table = HushTable(hush, players=3).lay(10, 20).press("back").wait(3)
    assert (table.state.laid, table.events("undone")) == ((10,), [{"move": "lay"}])


def test_a_resumed_game_does_not_replay_the_cards_that_lie_there(hush):
    table = HushTable(hush, players=3).lay(10, 20).press("back")
    table.kiosk.resume(table.kiosk.play.saved(), table.now_s)
    assert table.wait(3).state.laid == (10,)
    assert table.lay(30).state.laid == (10, 30)


def test_numbers_are_typed_with_or_without_a_camera(hush):
    table = HushTable(hush, players=3).type(57)
    table.has_camera = False
    assert "57 cannot be played now." in table.wait().type(57).said
    assert table.type(60).type(100).choose("Deal again").state.level == 2


def test_the_table_is_described_in_plain_words(hush):
    said = language().say(HushTable(hush, players=3).lay(10, 20).kiosk.play.describe())
    assert said == "Hush. 1 card to go. You have 3 lives. The pile: 10 and 20."


def test_its_house_rules_and_translations_are_its_own(hush, home):
    with closing(Session([*GAMES.values(), hush], home, 1)) as session:
        assert (session.kiosk.settings["hush"]["lives"], session.kiosk.settings["ito"]["hourglass_s"]) == (3, 60)
    say = language("ja").say
    assert (say(hush.name), say(msg("Hush"))) == ("しーっ", "Hush")


def test_a_person_plays_it_on_the_simulated_table_and_the_camera_never_sees_their_hand(hush):
    table = HushTable(hush, players=3, levels=2, lives=5)
    host = hush.simulation.host(replace(table.kiosk.play.match.setup, seed=3))
    top = TableTop(host.deal())
    for _ in range(3000):
        hand = [piece for piece in top.pieces if piece.is_in_hand]
        if (acts := host.respond(table.state, top.pieces)) is None:
            top = TableTop(host.deal())
            continue
        lying = TableTop(piece for piece in top.pieces if not piece.is_in_hand)
        perform(table, lying, acts)
        if hand and table.state.left == len(hand):
            lying.put(replace(hand.pop(0), at=lying.pieces[-1].at.plus(Point(3, 3)), is_in_hand=False))
            for _ in range(10):
                watch(table, lying)
        watch(table, lying)
        top = TableTop([*lying.pieces, *hand])
        if table.events("result"):
            break
    assert [fields["level"] for fields in table.events("result")] == [2]
    assert len(table.events("played")) == 9


def test_simulated_players_make_only_legal_moves(hush):
    values, script = hush.simulation.script(5)
    match = hush.start(Setup("hush", {"lives": 3, "levels": 5, **values}))
    for act in script.acts:
        if name := {"Lay": "lay", "Take": "deal"}.get(type(act).__name__):
            match.play(match.rules.parse(f"lay {act.piece.id[4:]}" if name == "lay" else name), 0)
    assert match.state.is_over
