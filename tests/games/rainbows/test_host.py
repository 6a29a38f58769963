"""The simulated table, with the person's seat played as by a mouse."""

import random
from dataclasses import replace

import pytest

from tablekit.decks.rainbows.specs import ACTIONS, BLOCK, COLOURS, DOUBLE, KIND, LEGENDS, WIND, id_of, name_of
from tablekit.engine.people import Person
from tablekit.games.rainbows.sim import strategy
from tablekit.games.rainbows.sim.host import HAND_PLACES, PERSON
from tablekit.games.rainbows.sim.tidy import PILE_AT, STOCK_AT, TILES
from tablekit.geometry import Point
from tablekit.sim.tabletop import TableTop
from testbed.story import Story
from tests.games.rainbows.plain_camera import perform, watch


class MouseTable:
    def __init__(self, game, seed, **values):
        self.story = Story().start(game, is_replay=False, **values)
        play = self.story.kiosk.play
        self.match, self.story.kiosk.context.is_simulated = play.match, True
        self.host = play.game.simulation.host(replace(play.match.setup, seed=seed))
        self.top = TableTop(self.host.deal(), seed)

    @property
    def state(self):
        return self.match.state

    @property
    def hand(self):
        return [name_of(piece.id) for piece in self.top.pieces if piece.at in HAND_PLACES]

    def wait(self, frames=8):
        """Until the host has been idle for a while."""
        idle = 0
        while idle < frames:
            acts = self.host.respond(self.state, self.top.pieces)
            perform(self.story, self.top, acts)
            watch(self.story, self.top)
            idle = 0 if acts else idle + 1

    def drag(self, card, to):
        piece, arm = self.top.piece(id_of(card)), Person(Point(0, 640), 10, 1).reach(random.Random(0))
        perform(self.story, self.top, [arm.grasp(piece).move(replace(piece, at=to)).pause().done()])
        self.wait()

    def drag_to_row(self, card):
        row = [piece.at.x for piece in self.top.pieces if abs(piece.at.y - TILES[0].at.y) < 50]
        self.drag(card, Point(max(row) + 75, TILES[0].at.y))

    def answer(self):
        while (menu := self.story.kiosk.menu) and self.state.player == PERSON:
            self.story.press(*["b"] * (menu.menu.id == f"win-{PERSON}" and bool(self.hand)), "a")
            self.wait()

    def draw(self):
        self.wait()
        drawn = next(piece for piece in self.top.pieces if piece.at == STOCK_AT)
        used = {piece.at for piece in self.top.pieces}
        self.drag(name_of(drawn.id), next(place for place in HAND_PLACES if place not in used))

    def take_turn(self):
        turn = self.state.turn
        self.draw()
        if action := next((card for card in self.hand if KIND[card] in ACTIONS and KIND[card] != BLOCK), None):
            self.drag_to_row(action)
            for card in self.state.played:
                self.drag(card, PILE_AT)
            self.answer()
            if KIND[action] == DOUBLE and not self.state.action.is_blocked:
                self.draw()
                self.draw()
        for combo in self.state.variant.combos:
            if combo not in self.state.seat(PERSON).combos and not self.state.is_over:
                for card in strategy.whole(self.hand, combo) or ():
                    self.drag_to_row(card)
        while self.state.turn == turn and not (self.state.is_over or self.state.is_closing):
            assert self.state.seat(PERSON).fewest <= len(self.hand) <= self.state.holding(PERSON)
            laid = self.state.seat(PERSON).combos
            spare = [card for card in self.hand if KIND[card] not in LEGENDS]
            if not spare:
                self.story.wait(3).press("a")
                break
            card = min(spare, key=lambda card: strategy.worth(card, self.hand, laid))
            self.drag(card, PILE_AT)
            self.wait(30 * (KIND[card] in ACTIONS))

    def play(self):
        for _ in range(400):
            self.wait()
            if self.state.is_over:
                return
            if self.state.is_closing:
                self.answer()
            elif self.state.player == PERSON:
                self.take_turn()
            elif self.state.pending and (block := next((card for card in self.hand if KIND[card] == BLOCK), None)):
                self.drag_to_row(block)
                if self.story.kiosk.menu:
                    self.story.choose("Player 1")


@pytest.mark.parametrize(
    ("game", "seed", "values"),
    [
        ("rainbows", 1, {}),
        ("rainbows", 2, {"players": 3}),
        ("rainbows", 26, {"players": 4}),
        ("rainbow-race", 3, {"core": True}),
    ],
)
def test_a_person_plays_a_whole_game_against_the_hosts_players(game, seed, values):
    table = MouseTable(game, seed, **values)
    table.play()
    assert table.story.warnings == []
    assert table.state.winner
    assert len({fields["player"] for fields in table.story.events("turn")}) == table.state.variant.players


@pytest.mark.parametrize("is_table_known", [True, False])
def test_a_game_that_is_resumed_with_a_wind_trade_waiting_gets_its_table_back_and_goes_on(is_table_known):
    table = MouseTable("rainbows", 4)
    table.draw()
    table.drag_to_row(next(card for card in table.hand if KIND[card] == WIND))
    hand, pieces = table.hand, table.top.pieces
    assert KIND[table.state.pending.card] == WIND

    table.host = table.story.kiosk.play.game.simulation.host(table.match.setup)
    table.top = TableTop(table.host.resume(table.state, pieces if is_table_known else ()))
    assert table.hand == hand or (len(table.hand) == len(hand) and not is_table_known)
    table.wait()
    for card in table.state.played:
        table.drag(card, PILE_AT)
    table.drag(next(card for card in table.hand if KIND[card] in COLOURS), PILE_AT)
    table.wait(60)
    assert table.state.turn > 2
    assert table.story.warnings == []


def test_a_new_game_is_dealt_afresh():
    table = MouseTable("rainbow-race", 1)
    table.play()
    table.story.wait(4).press("a")
    perform(table.story, table.top, table.host.respond(table.state, table.top.pieces))
    assert table.host.respond(table.state, table.top.pieces) is None
    table.top = TableTop(table.host.deal())
    table.wait(20)
    assert (table.state.round, table.state.player, len(table.hand)) == (2, PERSON, 7)
