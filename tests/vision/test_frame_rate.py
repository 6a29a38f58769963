"""How often the watcher asks for a frame, and what the faster frames show."""

from itertools import pairwise

import pytest

from tablekit.devices.camera import frame_of
from tablekit.devices.frame_timer import FrameTimer
from tablekit.installed import GAMES
from tablekit.vision.watcher import Watcher
from tests.vision.paste import SKIN, bgr, pasted

TILE, BACK = ("ito/zero-a", 70, 100, 0), ("ito/back", 160, 100, 0)


def arm_at(x):
    return [(x, y, 30, SKIN) for y in range(130, 260, 20)]


class Camera:
    """It films 30 frames a second, and gives those that are asked for."""

    def __init__(self):
        self._watcher, self._timer, self._count = Watcher(GAMES["kumo"].deck.specs), FrameTimer(), 0
        self.ids = set()

    def show(self, frames, cards=(), discs=()):
        """Returns how many of them were looked at."""
        picture, looks = bgr(pasted([TILE, BACK, *cards], size_mm=(700, 240), discs=discs)), 0
        for count in range(self._count, self._count + frames):
            if not self._timer.wait_s(count / 30):
                self.ids |= {card.spec.id for card in self._watcher.watch(frame_of(picture, count / 30)).cards}
                self._timer.taken_s, self._timer.interval_s, looks = count / 30, self._watcher.interval_s, looks + 1
        self._count += frames
        return looks


def test_it_slows_at_a_still_table_and_is_fastest_only_for_an_arm_over_the_cards():
    camera = Camera()
    assert [camera.show(30) for _ in range(4)][::3] == [10, 5]
    far, near = ([camera.show(1, discs=arm_at(x + step % 12 * 4)) for step in range(45)] for x in (560, 180))
    assert (sum(far[-30:]), sum(near[-30:])) == (10, 30)
    assert [camera.show(30) for _ in range(4)][-1] == 5


@pytest.mark.parametrize("wait", range(3))
def test_a_face_that_shows_for_a_tenth_of_a_second_beside_an_arm_is_read(wait):
    camera = Camera()
    camera.show(30)
    camera.show(9 + wait, discs=arm_at(200))
    camera.show(3, [("ito/57", 290, 70, 0)], arm_at(200))
    camera.show(9, discs=arm_at(200))
    assert "ito/57" in camera.ids


def test_a_reader_that_is_late_gets_the_next_frame_and_none_to_catch_up():
    timer, taken, busy_until_s = FrameTimer(), [], 0
    for at_s in (count / 30 for count in range(60)):
        if at_s >= busy_until_s and not timer.wait_s(at_s):
            timer.taken_s, busy_until_s = at_s, at_s + 0.49 * (len(taken) == 2)
            taken.append(at_s)
    assert [round(30 * (later - earlier)) for earlier, later in pairwise(taken)][:5] == [3, 3, 15, 3, 3]
