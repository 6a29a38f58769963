"""Short scenes of people at a table. They are watched as sightings, or filmed if FILM=1 is in the environment."""

import os
import random
from dataclasses import replace

from tablekit.engine.people import Person, jittered
from tablekit.engine.script import Piece, Push, Script, Wait
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.ui.buttons import Button
from testbed.cameras import FilmCamera, SightingsCamera
from testbed.sittings import sit


class Scene:
    """Cards are known by their ids. People sit evenly round the table, player 1 at the near side."""

    def __init__(self, game, pieces, seats=2, **values):
        self.game, self.values, self.rng = GAMES[game], values, random.Random(1)
        self.people = [Person(Point(700, 0).turned(90 + 360 * seat / seats), 52, 1) for seat in range(seats)]
        self.lying = {piece.id: piece for piece in pieces}
        self._first, self.acts = tuple(pieces), [Wait(0.6)]

    def arm(self, player=1):
        return self.people[player - 1].reach(self.rng)

    def do(self, movement, wait_s=None):
        gesture = movement.done(wait_s)
        self.lying |= {piece.id: piece for point in gesture.waypoints for piece in point.pieces}
        self.acts.append(gesture)
        return self

    def lay(self, card, x, y, player=1, angle_deg=0, wait_s=None, **facts):
        return self.do(
            self.arm(player).lay(jittered(Piece(card, Point(x, y), angle_deg, **facts), self.rng, 3)), wait_s
        )

    def moved(self, card, dx=0, dy=0, **facts):
        piece = self.lying[card]
        return jittered(replace(piece, at=piece.at.plus(Point(dx, dy)), **facts), self.rng, 1.5, 2)

    def slide(self, cards, dx, dy=0, player=1, seconds=0.5, wait_s=None):
        arm = self.arm(player).grasp(*(self.lying[card] for card in cards))
        return self.do(arm.move(*(self.moved(card, dx, dy) for card in cards), seconds=seconds).pause(), wait_s)

    def take(self, *cards, player=1, wait_s=None):
        return self.do(self.arm(player).grasp(*(self.lying[card] for card in cards)).carry_off(), wait_s)

    def press(self, *buttons):
        self.acts += (act for button in buttons for act in (Push(Button(button)), Wait(0.3)))
        return self

    def wait(self, seconds=1):
        self.acts.append(Wait(seconds))
        return self

    def watched(self, camera=None, **optics):
        camera = camera or (FilmCamera if os.environ.get("FILM") else SightingsCamera)
        return sit(
            self.game, self.values, Script(self._first, (*self.acts, Wait(2))), camera, random.Random(3), **optics
        )
