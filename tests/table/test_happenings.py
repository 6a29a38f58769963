"""The one account of what happened on the table."""

from tablekit.geometry import Point
from tablekit.table.happenings import TableLog
from tablekit.table.table import Cause, Placed, Table, Unread
from testbed.rainbows_table import CORE, RainbowsTable
from testbed.story import FAR, FRAME_S, SPECS, VIEW, Story


class Logged(Story):
    def __init__(self):
        super().__init__()
        self._log, self.happenings = TableLog(SPECS.values()), []

    def wait(self, seconds=0.5):
        for _ in range(round(seconds / FRAME_S)):
            self.now_s = round(self.now_s + FRAME_S, 6)
            self.scene = self._log.see(self.seen)
            self.happenings += self.scene.happenings
        return self

    @property
    def told(self):
        return [f"{each.change.name.lower()} {each.card.spec.id.partition('/')[2]}" for each in self.happenings]


def test_a_card_is_put_down_slid_turned_and_lifted():
    table = Logged().put(1, "ito/back", 0, 0).wait().change(1, at=Point(60, 0)).wait()
    table.put(1, "ito/57", 62, 3).wait().take(1).wait(1)
    assert table.told == ["put_down back", "slid back", "turned 57", "lifted 57"]


def test_a_reading_that_jitters_leaves_the_table_still():
    log, spec = TableLog(SPECS.values()), SPECS["ito/back"]

    def is_still(at_s, x, placed_s=0):
        return log.see(Table((Placed(1, spec, Point(x, 0), 0, placed_s),), outline=VIEW, at_s=at_s)).is_still

    assert [is_still(step / 5, step % 2) for step in range(10)][-5:] == [True] * 5
    assert not is_still(2, 9, placed_s=2)


def test_a_card_is_covered_and_uncovered():
    table = Logged().put(1, "rainbows/red-1", 0, 0).wait().put(1, "rainbows/sun-1", 8, 5).wait(5)
    table.put(1, "rainbows/red-1", 0, 0).wait()
    assert table.told == ["put_down red-1", "covered red-1", "put_down sun-1", "lifted sun-1", "uncovered red-1"]


def test_a_happening_has_the_frames_time_and_the_side_that_its_arm_came_from():
    table = Logged().reach((0, 0), FAR).put(1, "rainbows/red-1", 0, 30).wait(1)
    assert table.told == []
    (happening,) = table.uncover().wait().happenings
    assert (happening.at_s, round(happening.arm.seat_deg, -1)) == (0.2, FAR)


def test_a_face_in_a_hand_never_reaches_a_game():
    table = Logged().reach((0, 0)).put(1, "ito/57", 0, -20, height_mm=40).wait(10)
    assert (table.told, table.scene.cards) == ([], ())


def test_a_card_dipped_to_the_table_and_taken_away_is_nothing():
    assert Logged().reach((0, 0)).put(1, "rainbows/red-1", 0, -20).wait(1).take(1).uncover().wait(2).told == []


def test_a_card_dealt_too_quickly_to_stop_counts_once_the_next_one_covers_it():
    table = Logged().reach((0, 0)).put(1, "rainbows/red-1", 0, -20, is_moving=True).wait(0.2)
    assert table.put(1, "rainbows/sun-1", 30, -20).uncover().wait().told == ["put_down red-1", "put_down sun-1"]


def test_half_covered_codes_are_not_reported_as_unreadable():
    table = Logged().put(1, "rainbows/red-1", 0, 0).wait().put(1, "rainbows/sun-1", 30, 0).wait()
    unread = (Unread(Point(0, 10), Cause.COVERED), Unread(Point(300, 0), Cause.GLARE))
    scene = table._log.see(Table(table.seen.cards, (), unread, VIEW, table.now_s))
    assert scene.unread == unread[1:]


def test_a_stalled_loop_changes_nothing():
    table = RainbowsTable()
    kiosk, frames = table.kiosk, []
    table.kiosk = Story().kiosk
    table.kiosk.see = lambda seen, now_s: frames.append(seen)
    table.combo(*CORE).discard("red-1")
    for seen in frames:
        kiosk.see(seen, table.now_s)
    assert [event.name for event in kiosk.take_events()] == ["combo", "discard", "turn"]
