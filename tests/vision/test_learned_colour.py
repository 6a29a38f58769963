"""Cards whose edges differ from the table by hue only."""

import cv2
import numpy as np
import pytest

from tablekit.sim.surfaces import surface
from tablekit.table.learned_deck import LearnedDeck
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.learn import batch_in, pictures_of
from tablekit.vision.learned.patch import Picture
from testbed.designs import laid_out
from testbed.learned_scenes import SPECS

CARD_PX = np.array((110, 158))


def photo(table, bgr, count, seed):
    """The cards' ground has the table's mean brightness. Also gives their middles."""
    random = np.random.default_rng(seed)
    colour = surface(table, (720, 560), 2.5, random)
    planes, hue = cv2.cvtColor(colour, cv2.COLOR_BGR2YCrCb), cv2.cvtColor(np.uint8([[bgr]]), cv2.COLOR_BGR2YCrCb)
    hue[0, 0, 0] = planes[..., 0].mean()
    pieces = laid_out(range(1, count + 1), across=min(count, 3), seed=seed)
    middles = np.array([piece.at for piece in pieces]) * 2.5 + (360, 280)
    for number, (middle, piece) in enumerate(zip(middles.tolist(), pieces, strict=True), 1):
        corners = cv2.boxPoints((middle, CARD_PX.tolist(), piece.angle_deg)).round().astype(np.int32)
        planes[cv2.fillConvexPoly(np.zeros(planes.shape[:2], np.uint8), corners, 1) > 0] = hue[0, 0]
        ink = np.zeros(planes.shape[:2], np.uint8)
        cv2.putText(ink, "?K4W7&"[number - 1], (int(middle[0]) - 25, int(middle[1]) + 10), 0, 2, 255, 6)
        turn = cv2.getRotationMatrix2D(middle, -piece.angle_deg, 1)
        planes[cv2.warpAffine(ink, turn, (720, 560)) > 127] = (235, 128, 128)
    colour = cv2.GaussianBlur(cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR), (0, 0), 0.8)
    noisy = np.clip(colour + random.normal(0, 2.5, colour.shape), 0, 255).astype(np.uint8)
    colour = cv2.imdecode(cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)
    return Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour), middles


@pytest.mark.parametrize("count", [1, 6])
@pytest.mark.parametrize(
    ("table", "bgr"),
    [("wood", (150, 150, 70)), ("wood", (128, 128, 128)), ("felt", (60, 55, 150)), ("felt", (170, 85, 50))],
    ids=["teal on wood", "grey on wood", "red on felt", "blue on felt"],
)
def test_a_back_or_a_batch_as_bright_as_the_table_is_learned_and_then_read(table, bgr, count):
    picture, middles = photo(table, bgr, count, 1)
    quads = batch_in(picture)
    assert quads.mean(1) == pytest.approx(middles, abs=2)
    assert np.linalg.norm(quads[:, (1, 3)] - quads[:, :1], axis=2) == pytest.approx(np.tile(CARD_PX, (count, 1)), abs=4)

    due, deck = SPECS[-1:] if count == 1 else SPECS[:count], LearnedDeck("box")
    finder = Finder.of(deck.with_pictures(pictures_of(picture, quads, due, deck, SPECS)), SPECS)
    matches = finder.in_photo(photo(table, bgr, count, 2)[0]).matches
    assert sorted(match.spec.id for match in matches) == [spec.id for spec in due]
