"""Still scenes of learned cards, with the truth about each."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from tablekit.decks.ito.deck import DECK
from tablekit.decks.ito.specs import BACK, NUMBERS
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.renderer import Renderer, crystal
from tablekit.ui.palette import HUES
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.patch import Picture
from testbed import stills
from testbed.designs import art_of, learned_deck

SPECS = (*NUMBERS.values(), BACK)
# Those of the codes' benchmark that are at 2.2 px/mm and have nothing to do with a code or a home printer.
CONDITIONS = [
    *(
        each
        for each in stills.CONDITIONS
        if each.optics.get("px_per_mm", 2.2) == 2.2 and each.layout == "apart" and not each.cover
        if "ink_spread_mm" not in each.optics
    ),
    stills.Condition("cards touch", {}, layout="touching"),
    stills.Condition("sleeves", {"sleeves": (0.35, 0.85)}),
    stills.Condition("sleeves in hard shadows", {"sleeves": (0.35, 0.85), "shadow": 0.7}),
    stills.Condition("tilt 50°", {"tilt_deg": 50}),
]


def scene(design, condition, purpose, index, numbers=range(1, 101)):
    """A picture of up to 56 cards, of which one in six is a back with a crystal, and the id and middle of each."""
    rng = stills.seeded(purpose, design, condition.name, index)
    optics = stills.optics_for(condition.optics, rng)
    if condition.layout == "touching":
        places = [Point(44.5 * (n % 14 - 7), 100 * (n // 14 - 1.5) + rng.uniform(-9, 9)) for n in range(56)]
        turns = [rng.choice((0, 180)) + rng.uniform(-2, 2) for _ in places]
    else:
        places = stills.spots(optics, rng, 56, 84)
        turns = [rng.uniform(0, 360) for _ in places]
    chosen = rng.choices(numbers, k=len(places))
    pieces = [
        Piece(f"ito/{n}", at, turn, rng.random() > 1 / 6) for n, at, turn in zip(chosen, places, turns, strict=True)
    ]
    spots = (Point(rng.uniform(-12, 12), rng.uniform(-20, 20)).turned(each.angle_deg).plus(each.at) for each in pieces)
    things = [crystal(rng.choice(HUES).id, at) for at, piece in zip(spots, pieces, strict=True) if not piece.face_up]
    colour = Renderer([DECK], optics, rng.getrandbits(32), art_of(design)).shoot(pieces, things=things)
    truth = [(each.id if each.face_up else BACK.id, *optics.project(np.array([each.at]))[0]) for each in pieces]
    return Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour), truth


def tally(matches, truth):
    """How many cards there are, how many are read, and how many readings are wrong."""
    right = sum(
        any(match.spec.id == key and cv2.pointPolygonTest(match.corners, (x, y), False) > 0 for key, x, y in truth)
        for match in matches
    )
    return np.array([len(truth), right, len(matches) - right])


def only(deck, numbers):
    return replace(deck, pictures={key: deck.pictures[key] for key in (f"ito/{n}" for n in numbers)})


@cache
def finder_of(design, numbers=None):
    deck = learned_deck(design)
    return Finder(only(deck, numbers) if numbers else deck, SPECS)
