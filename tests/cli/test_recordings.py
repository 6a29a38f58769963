"""Videos with hands, refereed by the command."""

import random
import shlex

import pytest

from tablekit.engine.script import Push, Script, Take, Wait
from tablekit.games.ito.sim.players import lay_row, tiles, turn_row
from tablekit.installed import GAMES
from tablekit.runtime.recorder import Recording
from tablekit.sim.film import film, some_room
from tablekit.ui.buttons import Button


@pytest.fixture
def replayed(tmp_path, tablekit):
    def replay(game, values, acts):
        recording = Recording(tmp_path, GAMES[game], values, 0)
        for frame, press in film(
            GAMES[game].deck, Script(tuple(tiles(game == "niji")), tuple(acts)), some_room(0, 1.25)
        ):
            recording.add_frame(frame)
            if press:
                recording.add_press(press, frame.at_s)
        recording.close()
        events = tablekit(*shlex.split(recording.command(tmp_path))[1:], "--json").lines
        assert named(events, "warning") == []
        return events

    return replay


def named(events, name, *keys):
    return [tuple(event[key] for key in keys) for event in events if event["event"] == name]


def row(numbers, tile):
    pieces, laying = lay_row(numbers, tile, random.Random(1))
    return laying, turn_row(numbers, pieces, tile, random.Random(1))


def test_a_whole_game_of_kumo(replayed, home):
    laying, turning = row((10, 56, 40, 70), tiles(False)[0])
    events = replayed("kumo", {"cards": 4}, [*laying, Push(Button.A), *turning])
    assert named(events, "laid", "cards") == [(1,), (2,), (3,), (4,), (3,), (4,)]
    assert named(events, "locked", "team", "cards") == [("a", 4)]
    assert named(events, "revealed", "slot", "number", "out") == [
        (1, 10, False),
        (2, 56, False),
        (3, 40, True),
        (4, 70, False),
    ]
    assert named(events, "result", "success", "teams") == [
        (False, {"a": {"row": [10, 56, 40, 70], "outs": 1, "bonus": 0, "score": 1}})
    ]
    assert [event["t"] for event in events] == sorted(event["t"] for event in events)
    assert not home.folder.exists()


@pytest.mark.parametrize(
    ("b", "is_late", "winner"), [((90, 20), False, "a"), ((20, 90), False, None), ((20,), True, "a")]
)
def test_niji_won_drawn_and_out_of_time(replayed, b, is_late, winner):
    (lay_a, turn_a), (lay_b, turn_b) = map(row, ((55, 56), b), tiles(True))
    ending = Wait(16) if is_late else Push(Button.B)
    events = replayed(
        "niji", {"cards": 2, "hourglass_s": 15}, [*lay_a, Push(Button.A), *lay_b, ending, *turn_a, *turn_b]
    )
    assert named(events, "hourglass", "state") == [("started",), ("ended",)]
    assert named(events, "revealed", "team", "number") == [("a", 55), ("a", 56), *(("b", number) for number in b)]
    assert named(events, "result", "winner") == [(winner,)]
    if is_late:
        (first_s,), (second_s,) = named(events, "locked", "t")
        assert second_s - first_s == pytest.approx(20, abs=0.1)


def test_a_streak_of_three_levels(replayed):
    acts = []
    for numbers in ((3, 50), (7, 8, 99), (1, 20, 60, 100)):
        laying, turning = row(numbers, tiles(False)[0])
        acts += [*laying, Push(Button.A), *turning, Take(tuple(f"ito/{number}" for number in numbers)), Wait(1)]
    events = replayed("level-up", {"cards": 2}, acts)
    assert named(events, "result", "level", "success") == [(1, True), (2, True), (3, True)]


def test_demo_keeps_a_recording_that_replays_to_the_same_game(tablekit, tmp_path):
    demo = tablekit("demo", "--seed", 2, "--record", tmp_path, "--json")
    again = tablekit(*shlex.split(demo.stderr.partition("again: ")[2])[1:], "--json")
    assert demo.lines[-1]["event"] == "result"
    assert [event | {"t": 0} for event in again.lines] == [event | {"t": 0} for event in demo.lines]
