"""A hostile afternoon: random presses, cards and ticks. For a long run: python -m tests.kiosk.afternoon STEPS"""

import re
import sys

from hypothesis import HealthCheck, Phase, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from rich.progress import Progress

from tablekit.core.card import Role
from tablekit.core.drawing import texts_in
from tablekit.games import GAMES
from tablekit.words.language import language
from tests.story import Story

# Numbers that no count or clock on screen can be. The camera sees them only outside the rows.
SECRETS = {"ito/73", "ito/87"}
SECRET_NUMBER = re.compile(r"\b(73|87)\b")
TILES = {"ito": ("ito/zero-a", "ito/zero-b"), "rainbows": ("rainbows/discard", "rainbows/play")}
BUTTONS = st.sampled_from(["a", "a", "b", "hourglass", "back"])
LANES, PLACES = st.sampled_from([-80, 80]), st.integers(0, 7)


class Afternoon(RuleBasedStateMachine):
    inputs = 0

    @initialize(game=st.sampled_from(list(GAMES.values())), is_recorded=st.booleans())
    def sit_down(self, game, is_recorded):
        self.table = Story()
        self.cards = [spec.id for spec in game.deck.specs if spec.role is not Role.TILE and spec.id not in SECRETS]
        for tile, y in zip(TILES[game.deck.id], (-80, 80), strict=True):
            self.table.put(tile, tile, -400, y)
        self.table.start(game.id, is_recorded, **({"cards": 2} if game.deck.id == "ito" else {}))

    @rule(buttons=st.lists(BUTTONS, min_size=1, max_size=6))
    def press(self, buttons):
        self.table.press(*buttons)

    @rule(button=BUTTONS)
    def hold(self, button):
        self.table.press(button, held=True)

    @rule(index=st.integers(0, 12))
    def touch(self, index):
        self.table.kiosk.pick(index, self.table.now_s)

    @rule(y=LANES, place=PLACES, card=st.integers(0, 200), is_back=st.booleans())
    def lay_or_turn(self, y, place, card, is_back):
        card_id = "ito/back" if is_back and "ito/back" in self.cards else self.cards[card % len(self.cards)]
        self.table.put((y, place), card_id, -330 + 66 * place, y).wait(0.6)

    @rule(y=LANES)
    def lay_two_backs(self, y):
        self.table.put((y, 0), "ito/back", -330, y).put((y, 1), "ito/back", -264, y).wait(0.4)

    @rule(y=LANES, first=PLACES)
    def sweep(self, y, first):
        self.table.take(*(name for place in range(first, 8) if (name := (y, place)) in self.table.cards)).wait(0.6)

    @rule(secret=st.sampled_from(sorted(SECRETS)))
    def show_a_secret_in_a_hand(self, secret):
        self.table.put("hand", secret, 100, 260).wait(1).take("hand")

    @rule(which=st.integers(0, 30))
    def cover(self, which):
        self.table.cover(*list(self.table.cards)[which : which + 2]).wait(0.2)

    @rule(works=st.sampled_from([True, True, False]))
    def camera(self, works):
        self.table.has_camera = works

    @rule(seconds=st.sampled_from([1, 3, 6, 70, 1000]))
    def time_passes(self, seconds):
        self.table.wait(0.1).now_s += seconds
        self.table.wait(0.2)

    @invariant()
    def nothing_hidden_is_shown(self):
        table = self.table
        match = table.kiosk.play and table.kiosk.play.match
        is_entered = match and any(
            SECRET_NUMBER.search(str(step.move)) for step in match.steps if step.move.kind != "topic"
        )
        shown = [language().say(words) for words in texts_in(table.page.drawing)]
        if match and table.kiosk.play.game.deck.id == "ito":
            shown.append(language().say(table.kiosk.play.referee.describe()))
        if match and match.setup.game_id in ("kumo", "niji", "level-up") and not is_entered and not table.kiosk.menu:
            assert not any(SECRET_NUMBER.search(text) for text in shown), shown

    def teardown(self):
        """From wherever it has got to, the buttons lead back to the title."""
        if not hasattr(self, "table"):
            return
        table = self.table
        Afternoon.inputs += table.inputs
        table.cards.clear()
        table.wait(4).press("hourglass", held=True)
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
    print(f"{Afternoon.inputs} inputs: no crash, no dead end, no hidden number.")
