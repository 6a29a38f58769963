"""The camera path on the cruder renderer, whose hands are discs that hang perfectly still."""

import numpy as np
import pytest
from PIL import Image

from tablekit.devices.camera import frame_of
from tablekit.installed import GAMES
from tablekit.runtime.replay import Replay
from tablekit.table.table import Cause
from tablekit.ui.buttons import Button, Press
from tablekit.ui.palette import HUES, rgb
from tablekit.vision.codes import zbar_check
from tablekit.vision.watcher import Watcher
from tests.vision.paste import SKIN, bgr, pasted

TILE = ("ito/zero-a", 70, 200, 0)
TABLES = {"dark": (96, 70, 48), "white": (245, 245, 245), "like skin": (205, 160, 118)}


def backs(*xs):
    return [("ito/back", x, 200, 0) for x in xs]


class Camera:
    def __init__(self, table="dark", frame_s=0.1, **values):
        self._watcher = Watcher(GAMES["kumo"].deck.specs)
        self._referee = Replay(GAMES["kumo"], values)
        self._colour, self._frame_s = TABLES[table], frame_s
        self.now_s, self.events = 0, []

    def show(self, cards, seconds=0.6, discs=(), change=lambda picture: picture):
        picture = bgr(change(pasted([TILE, *cards], table=self._colour, discs=discs)))
        for _ in range(max(1, round(seconds / self._frame_s))):
            self.table = self._watcher.watch(frame_of(picture, self.now_s))
            self.events += [event for _, event in self._referee.see(self.table, self.now_s)]
            self.now_s += self._frame_s
        return self

    def press(self):
        self._referee.expect([(self.now_s, Press(Button.A))])
        return self

    @property
    def seen(self):
        return sorted(card.spec.id[4:] + "?" * card.hidden for card in self.table.cards if card.spec.id != TILE[0])

    def fields(self, name, key):
        return [event.fields[key] for event in self.events if event.name == name]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("was_bare", [True, False])
def test_a_card_under_a_resting_arm_is_hidden_and_one_taken_away_is_gone(table, was_bare):
    camera = Camera(table).show([] if was_bare else backs(160, 206)).show(backs(160, 206))
    assert camera.show(backs(160, 206), 8, [(222, 200, 40, SKIN), (230, 260, 40, SKIN)]).seen == ["back", "back?"]
    assert camera.show(backs(160, 206)).seen == ["back", "back"]
    assert camera.show(backs(160), 0.8).seen == ["back"]
    assert camera.table.arms == ()


def test_an_arm_in_the_first_frame_leaves_no_ghost():
    camera = Camera().show(backs(160, 260), 0.3, [(400, y, 45, SKIN) for y in range(200, 420, 30)])
    assert camera.show(backs(160, 260), 0.8).table.arms == ()


def test_a_crystal_on_the_code_does_not_make_the_card_vanish():
    camera = Camera().show([]).show(backs(160))
    assert camera.show(backs(160), 15, [(160, 190, 11, (200, 30, 30))]).seen == ["back"]


@pytest.mark.parametrize("tint", [(1, 1, 1), (1, 0.8, 0.55)])
def test_crystals_are_read_against_the_cards_white(tint):
    colours = [*(rgb(hue.colour) for hue in HUES), (30, 30, 30), (255, 255, 255)]
    xs = range(140, 140 + 60 * len(colours), 60)
    discs = [(x, 220.5, 5.5, colour) for x, colour in zip(xs, colours, strict=True)]
    camera = (
        Camera()
        .show(backs(*xs), 0.5)
        .show(backs(*xs), 1, discs, lambda lit: Image.fromarray(np.uint8(lit * np.array(tint))))
    )
    read = [card.crystal for card in sorted(camera.table.cards, key=lambda card: card.at.x)[1:]]
    assert read == [*(hue.id for hue in HUES), "unknown", None]


def test_cards_outlast_the_lights_going_out():
    camera = Camera().show([]).show(backs(160, 260))
    assert (
        camera.show(backs(160, 260), 5, change=lambda lit: lit.point(lambda level: level // 40)).seen == ["back?"] * 2
    )
    assert camera.show(backs(160, 260)).seen == ["back"] * 2


def test_a_knock_to_the_camera_takes_hidden_cards_along():
    def knocked(picture):
        return picture.rotate(2, Image.Resampling.BILINEAR, translate=(50, 20), fillcolor=TABLES["dark"])

    row, arm = backs(160, 260, 360), [(360, 200, 50, SKIN)]
    camera = Camera().show([]).show(row).show(row, 0.6, arm).show(row, 1, arm, knocked).show(row, 1, (), knocked)
    assert (camera.seen, camera.fields("laid", "cards")) == (["back"] * 3, [3])


def test_a_card_that_stays_unreadable_is_marked_where_it_lies():
    camera = Camera().show([]).show([("ito/57", 400, 200, 0)], 3, [(402, 211, 13, (255, 255, 255))])
    ((unread,), (tile,)) = camera.table.unread, camera.table.cards
    assert (unread.cause, unread.at.minus(tile.at)) == (Cause.GLARE, pytest.approx((330, 9.5), abs=6))
    assert camera.show([], 1).table.unread == ()


def test_where_the_second_opinion_differs_the_card_is_unknown(monkeypatch):
    monkeypatch.setattr(zbar_check, "decoder", lambda: lambda crop: [b"ITO 58"])
    assert Camera().show([("ito/57", 200, 200, 0)], 1).seen == []


@pytest.mark.parametrize("frame_s", [1 / 15, 0.1, 0.25])
def test_a_game_in_which_cards_change_with_no_arm_at_all(frame_s):
    faces = [("ito/55", 163, 196, 180), ("ito/9", 205, 203, 3), ("ito/70", 500, 200, 90)]
    camera = Camera(frame_s=frame_s).show(backs(160), 1).show(backs(160, 206), 1).show(backs(160, 206, 500), 1).press()
    for flipped in range(4):
        camera.show(faces[:flipped] + backs(160, 206, 500)[flipped:], 1)
    assert (camera.fields("laid", "cards"), camera.fields("revealed", "number")) == ([1, 2, 3], [55, 9, 70])
    assert camera.fields("warning", "reason") == []


def slide(camera, first, second, others):
    for step in range(1, 11):
        arc = 70 * np.sin(np.pi * step / 10)
        along = (second - first) * step / 10
        camera.show(
            [*others, ("ito/back", first + along, 200 + arc, 0), ("ito/back", second - along, 200 - arc, 0)], 0.1
        )
    return camera.show([*others, *backs(first, second)], 2)


def test_cards_slid_past_each_other_are_ordinary_before_the_lock_and_warned_of_after():
    camera = slide(Camera(cards=3).show([]).show(backs(160, 260, 360)), 160, 260, backs(360))
    assert camera.fields("warning", "reason") == []
    slide(camera.press().show(backs(160, 260, 360)), 260, 360, backs(160))
    assert camera.fields("warning", "reason") == ["moved"]


def faded(picture):
    return picture.point(lambda level: 205 + level // 6)


def far_away(picture):
    wide = Image.new("RGB", (2304, 1296), TABLES["white"])
    wide.paste(picture.resize((960, 480), Image.Resampling.LANCZOS), (600, 400))
    return wide


@pytest.mark.parametrize("change", [faded, far_away])
def test_faint_and_small_changes_are_noticed_without_waiting_for_a_whole_search(change):
    camera = Camera("white").show([], 1.5, change=change)
    for cards, seen in ((backs(200), ["back"]), ([("ito/57", 200, 200, 180)], ["57"]), ([], [])):
        assert camera.show(cards, 1, change=change).seen == seen


@pytest.mark.parametrize("step_mm", [9, 13, 17])
def test_a_back_carried_along_the_row_leaves_no_ghost(step_mm):
    row = backs(160, 222, 284)
    camera = Camera().show([]).show(row)
    for x in (190, 190, *range(190, 390, step_mm)):
        camera.show([*row, ("ito/back", x, 182, 6)], 0.1, [(x, y, 22, SKIN) for y in range(220, 420, 20)])
    camera.show(row, 2)
    assert sorted(round(card.at.x + 400, -1) for card in camera.table.cards) == [70, 160, 220, 280]


def test_a_hard_knock_is_followed_by_the_backs_alone_while_an_arm_hides_the_tile():
    def knocked(picture):
        return picture.rotate(3, Image.Resampling.BILINEAR, translate=(70, 40), fillcolor=TABLES["dark"])

    row, arm = backs(160, 222, 284, 346), [(70, y, 45, SKIN) for y in range(200, 420, 30)]
    camera = Camera(cards=4).show([]).show(row).press().show(row).show(row, 0.6, arm)
    camera.show(row, 2, arm, knocked).show(row, 2, (), knocked)
    assert (camera.seen, camera.fields("warning", "reason")) == (["back"] * 4, [])


def test_a_new_cloth_with_a_card_on_it_is_the_table_and_hides_nothing():
    camera = Camera().show([("ito/12", 150, 200, 0), ("ito/back", 330, 60, 0)], 2)
    stripes = np.where(np.arange(4000) // 40 % 2, 60, 0).astype(np.uint8)

    def on_a_cloth(picture):
        pixels = np.array(picture)
        is_table = (pixels == TABLES["dark"]).all(2)
        pixels[is_table] = (stripes[: pixels.shape[1], None] + np.uint8((20, 120, 170)))[np.nonzero(is_table)[1]]
        return Image.fromarray(pixels)

    camera.show([("ito/back", 330, 60, 0), ("ito/47", 250, 200, 0)], 2, change=on_a_cloth)
    assert (camera.seen, camera.table.obstacle, camera.table.arms) == (["47", "back"], None, ())
