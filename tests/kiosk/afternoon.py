"""An afternoon of random presses, cards, phones and ticks. A long one: python -m tests.kiosk.afternoon INPUTS"""

import re
import sys
from collections import Counter
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

from hypothesis import HealthCheck, Phase, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from rich.progress import Progress

from tablekit.engine.match import SavedMatch
from tablekit.errors import RefusedError
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.table.card import Role
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import texts_in
from tablekit.ui.palette import HUES
from tablekit.web.kit.backend import public_game
from tablekit.web.kit.seats import Seats
from tablekit.web.seat_ids import guest_with, id_of, offer_to
from testbed.story import Story

# Numbers that no count or clock on screen can be, as the hourglass is kept short.
SECRETS = (73, 87, 96)
SECRET_NUMBER = re.compile(r"\b(?:73|87|96)\b")
NUMBER_PAD = "ones"
TILES = {"ito": ("ito/zero-a", "ito/zero-b"), "rainbows": ("rainbows/discard", "rainbows/play")}
BUTTONS = st.sampled_from(["a", "a", "b", "hourglass", "back"])
ROWS_Y, PLACES = st.sampled_from([-80, 80]), st.sampled_from([0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7])
ANY = st.integers(0, 200)
REACHED = Counter()  # by event, to show that the sittings get somewhere


class Afternoon(RuleBasedStateMachine):
    """An input is a press, a touch, a card's change or a jump of the clock. The frames between them are not counted."""

    inputs = 0

    @initialize(game_id=st.sampled_from(list(GAMES)), is_recorded=st.booleans(), data=st.data())
    def sit_down(self, game_id, is_recorded, data):
        game = GAMES[game_id]
        self.table, self.heard, self.revealed = Story(), 0, set()
        self.deck = game.deck
        self.cards = [spec.id for spec in game.deck.specs if spec.role is not Role.TILE]
        for tile, y in zip(TILES[game.deck.id], (-80, 80), strict=True):
            self.table.put(tile, tile, -400, y)
        options = {option.key: option for option in (*game.table_options, *game.house_rules.options)}
        values = {key: data.draw(st.sampled_from(option.choices[:3])) for key, option in options.items()}
        short_round = {"cards": 2, "hourglass_s": 30} if game.deck.id == "ito" else {}
        self.start = partial(self.table.start, game.id, is_recorded, **values | short_round)
        kiosk, self.passes = self.table.kiosk, []
        session = SimpleNamespace(kiosk=kiosk, tick=kiosk.tick, receive=kiosk.press)
        self.seats = Seats(session, SimpleNamespace(ask=lambda work: work()), self.playing)
        self.table.wait()
        self.start()

    def playing(self):
        play = self.table.kiosk.play
        return play and public_game(play.game, play.match, play.referee.facts())

    @rule(name=st.sampled_from(["Ann", "ann", "はな", "<b>", "W" * 40, ""]), hue=st.sampled_from(HUES))
    def join_by_phone(self, name, hue):
        self.table.kiosk.context.evening.code = "CODE"
        with suppress(RefusedError):
            self.passes.append(self.seats.join("CODE", name, hue.id))
            REACHED["joined"] += 1
        self.table.wait(0.1)

    @precondition(lambda self: self.passes)
    @rule(action=st.sampled_from(["clue", "clue", "vote", "topic", "press", "press", "leave"]), pick=ANY)
    def act_by_phone(self, action, pick):
        given = self.passes[pick % len(self.passes)]
        if not (guest := guest_with(self.table.kiosk.context.evening.party, given)):
            return
        offer = offer_to(guest, self.playing())
        fields = {"round": id_of(offer.round), "text": "a sleepy pony", "title": "Cakes"}
        choices = {
            "place": [id_of(place) for place, _ in offer.places],
            "topic": [id_of(topic) for topic in offer.topics],
            "button": [button.value for button, _ in offer.presses],
        }
        with suppress(RefusedError):
            self.seats.act(given, action, fields | {key: ids[pick % len(ids)] for key, ids in choices.items() if ids})
            REACHED[f"phone's {action}"] += 1
        self.table.wait(0.1)

    @precondition(lambda self: not self.table.kiosk.play)
    @rule()
    def play_again(self):
        self.table.kiosk.leave_game()
        self.start()

    @rule(buttons=st.lists(BUTTONS, min_size=1, max_size=6))
    def press(self, buttons):
        for button in buttons:
            self.table.press(button)
            self.nothing_hidden_is_shown()
        Afternoon.inputs += len(buttons) - 1

    @rule(button=BUTTONS)
    def hold(self, button):
        self.table.press(button, held=True)

    @rule(player=st.integers(1, 7))
    def press_a_players_own_button(self, player):
        self.table.press("a", player=player)

    @rule(digits=st.text("0123456789", min_size=1, max_size=3))
    def type(self, digits):
        self.table.type(digits)

    @rule(index=st.integers(0, 12))
    def touch(self, index):
        self.table.kiosk.pick(index, self.table.now_s)
        self.table.wait(0.1)

    @rule(y=ROWS_Y, place=PLACES, card=ANY, is_back=st.booleans())
    def lay_or_turn(self, y, place, card, is_back):
        card_id = "ito/back" if is_back and "ito/back" in self.cards else self.cards[card % len(self.cards)]
        self.table.put((y, place), card_id, -330 + 66 * place, y).wait(0.6)

    @rule(y=ROWS_Y, place=st.integers(0, 1), secret=st.sampled_from(SECRETS))
    def turn_a_secret(self, y, place, secret):
        self.table.put((y, place), f"ito/{secret}", -330 + 66 * place, y).wait(0.6)

    @rule(secret=st.sampled_from(SECRETS))
    def show_a_secret_in_a_hand(self, secret):
        self.table.put("hand", f"ito/{secret}", 100, 260).wait(1).take("hand")

    @rule(y=ROWS_Y)
    def lay_two_backs_and_declare(self, y):
        self.sweep(y, 0)
        self.table.put((y, 0), "ito/back", -330, y).put((y, 1), "ito/back", -264, y).wait(1.2)
        self.table.press("a" if y < 0 else "b")

    @rule(y=ROWS_Y, first=PLACES)
    def sweep(self, y, first):
        self.table.take(*(name for place in range(first, 8) if (name := (y, place)) in self.table.cards)).wait(0.6)

    @rule(y=ROWS_Y, place=PLACES, dx=st.integers(-80, 80), dy=st.integers(-80, 80))
    def slide(self, y, place, dx, dy):
        if card := self.table.cards.get((y, place)):
            self.table.change((y, place), at=card.at.plus(Point(dx, dy))).wait(0.3)

    @rule(which=st.integers(0, 1), seconds=st.sampled_from([0.3, 3]))
    def lift_a_tile(self, which, seconds):
        tile = TILES[self.deck.id][which]
        self.table.take(tile).wait(seconds).put(tile, tile, -400, (-80, 80)[which])

    @rule(which=st.integers(0, 30))
    def cover(self, which):
        self.table.cover(*list(self.table.cards)[which : which + 2]).wait(0.2)

    @rule(works=st.sampled_from([True, True, True, False]))
    def camera(self, works):
        self.table.has_camera = works

    @rule(seconds=st.sampled_from([1, 1, 3, 6, 40, 1000]))
    def time_passes(self, seconds):
        self.table.wait(0.1).now_s += seconds
        self.table.wait(0.2)

    @rule()
    def power_cut(self):
        table = self.table
        if play := table.kiosk.play:
            moves = tuple((str(step.move), step.at_s - play.began_s) for step in play.match.steps)
            restored = play.game.start(play.match.setup)
            restored.restore(moves)
            assert [step.events for step in restored.steps] == [step.events for step in play.match.steps]
            table.kiosk.leave_game()
            table.kiosk.resume(SavedMatch(play.match.setup, moves, table.now_s - play.began_s), table.now_s)
            table.wait(0.1)

    @invariant()
    def count(self):
        Afternoon.inputs += 1

    @invariant()
    def nothing_hidden_is_shown(self):
        """A number comes out only by a reveal after every row's lock, or from the players' own fingers."""
        table, say = self.table, language().say
        news, self.heard = [event for _, event in table.log[self.heard :]], len(table.log)
        REACHED.update(event.name for event in news)
        play, menu = table.kiosk.play, table.kiosk.menu
        for event in (event for event in news if event.name in ("revealed", "corrected")):
            states = [step.state for step in play.match.steps if event in step.events]
            assert all(len(state.locked) == len(state.teams) for state in states)
            assert states or any(each.name in ("undone", "revised") for each in news)
            self.revealed.add(str(event.fields["number"]))
        told = [say(words) for words in texts_in(table.page.drawing)]
        told += [f"{event.fields} {say(event.words or '')}" for event in news]
        if menu and menu.menu.id == NUMBER_PAD:
            # A pad lists ten numbers whatever lies on the table, and its last line may be asked for again.
            self.revealed.update(SECRET_NUMBER.findall(" ".join(say(choice.label) for choice in menu.choices())))
        if play:
            told.append(say(play.describe()))
        if play and play.game.deck.id == "ito" and play.match.setup.number("hourglass_s") < min(SECRETS):
            told += [str(step.move) for step in play.match.steps if step.move.kind != "topic"]
            assert set(SECRET_NUMBER.findall(" ".join(told))) <= self.revealed, told

    def teardown(self):
        """From wherever it has got to, the buttons lead back to the title."""
        if not hasattr(self, "table"):
            return
        table = self.table
        table.cards.clear()
        # The sand is let run out, since the table menu closes when the game moves on.
        table.wait(0.1).now_s += 600
        table.wait(8).press("hourglass", held=True)
        if table.kiosk.play:
            table.table_menu("Quit the game", "Yes")
        for _ in range(6):
            if table.kiosk.menu or table.kiosk.activity:
                table.press("back")
        assert (table.kiosk.play, table.kiosk.menu, table.kiosk.activity) == (None, None, None)


def run(sittings, seed=0):
    machine = seeded(seed)(type("Seeded", (Afternoon,), {}))
    options = {"database": None, "deadline": None, "suppress_health_check": list(HealthCheck), "derandomize": False}
    run_state_machine_as_test(
        machine, settings=settings(max_examples=sittings, stateful_step_count=120, phases=[Phase.generate], **options)
    )


if __name__ == "__main__":
    with Progress() as progress:
        task, seed = progress.add_task("Presses, cards and ticks", total=int(sys.argv[1])), 1
        while not progress.finished:
            run(50, seed := seed + 1)
            progress.update(task, completed=Afternoon.inputs)
    print(f"{Afternoon.inputs} inputs: no crash, no dead end, no hidden number. Events: {dict(REACHED)}")
