"""Pictures that hold none of our cards, but much that is like them."""

import string

import cv2
import numpy as np
import segno

from tablekit.engine.game import Deck, Print
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.renderer import Renderer
from tablekit.table.card import CardSpec, Role
from tablekit.ui.drawing import Circle, Grid, Rect, Text
from tablekit.ui.message import msg
from testbed import stills

_OURS = {spec.code_text for spec in stills.SPECS.values()}
_BLACK = "#000000"


def _near_miss(rng):
    """One of our texts with a letter changed or added: the nearest that another code can come to ours."""
    while True:
        text = rng.choice(sorted(_OURS))
        place = rng.randrange(len(text) + 1)
        text = (text[:place] + rng.choice(string.ascii_uppercase + string.digits) + text[place + 1 :])[:10]
        if text not in _OURS:
            return text


def _code(rng):
    if rng.random() < 0.75:
        code = segno.make_qr(_near_miss(rng), version=1, error="h", mask=rng.randrange(8))
    else:
        code = segno.make_qr("".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 60))))
    rows = tuple(tuple(map(bool, row)) for row in code.matrix)
    frame = [Rect(-16.875, -7.375, 33.75, 33.75, stroke=_BLACK, stroke_width=2.5)] if rng.random() < 0.85 else []
    return (*frame, Grid(-13.125, -3.625, 26.25 / len(rows), rows, _BLACK))


def _playing_card(rng):
    colour = rng.choice((_BLACK, "#c01020"))
    pips = [
        Circle(rng.choice((-9, 0, 9)), rng.choice((-14, -5, 5, 14)), 3.4, colour) for _ in range(rng.randint(1, 10))
    ]
    border = Rect(-16, -20, 32, 40, stroke=colour, stroke_width=rng.uniform(0.3, 2.5))
    return (border, *pips, Text(rng.choice("A23456789JQK"), -21, -30, 10, 9, 8, colour))


def _notice(rng):
    words = " ".join("".join(rng.choices(string.ascii_letters, k=rng.randint(2, 4))) for _ in range(8))
    return Rect(-17, -17, 34, 34, stroke=_BLACK, stroke_width=2.5), Text(words, -13, -13, 26, 26, 6, _BLACK)


def scene(purpose, index):
    """In the light, and with the covers, of each condition in turn."""
    rng = stills.seeded(purpose, "foreign", index)
    condition = stills.CONDITIONS[index % len(stills.CONDITIONS)]
    optics = stills.optics_for(condition.optics, rng)
    places = stills.spots(optics, rng, 60, pitch_mm=84)
    arts = [rng.choice((_code, _code, _code, _code, _playing_card, _notice))(rng) for _ in places]
    prints = {f"foreign/{n}": Print(f"foreign/{n}", 44, 63, lambda art=art: art) for n, art in enumerate(arts)}
    pieces = [Piece(key, place, rng.uniform(0, 360)) for key, place in zip(prints, places, strict=True)]
    like_ours = CardSpec("", Role.FACE, "", 44, 63, Point(0, 9.5), 1.25)
    things = [stills.cover(condition.cover, piece, like_ours, rng) for piece in pieces] if condition.cover else []
    renderer = Renderer([Deck("foreign", msg("-"), (), prints, ())], optics, rng.getrandbits(32))
    return stills.Scene(
        cv2.cvtColor(np.asarray(renderer.shoot(pieces, things=things)), cv2.COLOR_BGR2GRAY), [], []
    ), len(pieces)
