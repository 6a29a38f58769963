"""The `sim` rig: a table in the window, played with the mouse and filmed for the same vision code as a real one."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tablekit.devices.camera import frame_of
from tablekit.devices.screen.display import Pointer
from tablekit.devices.speaker import Speaker
from tablekit.engine.game import Deck, Host, Print
from tablekit.engine.script import HAND_EDGE_MM, Flip, Piece
from tablekit.geometry import Point, clamp
from tablekit.kiosk.activities.deck_check import DeckCheck
from tablekit.kiosk.calibration.screen import Calibration
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.flow.play import Play
from tablekit.runtime.rigs import Rig, Window
from tablekit.sim.film import VIEW_MM, some_room
from tablekit.sim.renderer import CRYSTAL_RADIUS_MM, DrawnArm, Renderer, blobs_of
from tablekit.sim.tabletop import TableTop
from tablekit.storage.notes import read_note, write_note
from tablekit.table.frame import FRAMES_PER_S, Frame
from tablekit.ui import page
from tablekit.ui.buttons import Press
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Rect, Shape, Text
from tablekit.ui.message import msg
from tablekit.ui.page import Page
from tablekit.ui.palette import CREAM, GOLD, HUE_BY_ID, INK, MUTED, PANEL, RULE, WHITE

_WINDOW = (1560, 600)
_TABLE = Rect(16, 20, *VIEW_MM, "#8a5a38", 14)
_MIDDLE = Point(_TABLE.x + _TABLE.width / 2, _TABLE.y + _TABLE.height / 2)
_SCREEN_AT, _SCREEN_SCALE = Point(956, 24), 0.73
_DOUBLE_CLICK_S = 0.35
_HELP = (
    msg("Hold a card to peek at it. Drag it to move it."),
    msg("Double-click or right-click to turn it over."),
    msg("Click the buttons above, or use the keys A, B, H and Backspace."),
)


class MouseTable(Window):
    """A table in the window, played with the mouse. It is also the camera that films that table."""

    units = _WINDOW

    def __init__(self, decks: Sequence[Deck], seed: int, kept_in: Path | None = None) -> None:
        """`kept_in` is the file from which the table is set out again after a restart."""
        self._kept_in = kept_in
        self._kept: tuple[Piece, ...] = ()
        self.table = TableTop(seed=seed)
        self._renderer = Renderer(decks, replace(some_room(seed), surface="wood", turn_deg=1), seed)
        self._crystal_spots = {spec.id: spec.crystal_at for deck in decks for spec in deck.specs}
        # Something for calibration and the deck check to look at.
        self._spread = tuple(
            Piece(spec.id, Point(-380 + 190 * (n % 5), -200 + 200 * (n // 5)), 37 * n)
            for n, spec in enumerate(decks[0].specs[:15])
        )
        self._play: Play | None = None
        self._host: Host | None = None
        self._acting: Iterator[Press | None] | None = None
        self._act_s = self._frame_s = 0.0
        self._held: tuple[str, Point] | None = None  # a piece, and the pointer's place on it
        self._mouse_arm: tuple[DrawnArm, ...] = ()
        self._clicked = ("", 0.0)

    def read(self) -> Frame:
        time.sleep(max(0, self._frame_s - time.monotonic()))
        self._frame_s = time.monotonic() + 1 / FRAMES_PER_S
        return frame_of(
            self._renderer.shoot(
                [each for each in self.table.pieces if not each.is_in_hand], self.table.arms + self._mouse_arm
            ),
            time.monotonic(),
        )

    def close(self) -> None:
        """A drawn camera holds nothing open."""

    def follow(self, kiosk: Kiosk, now_s: float) -> list[Press]:
        kiosk.context.is_simulated = True
        if not kiosk.play and not self._held:
            wants_cards = isinstance(kiosk.activity, Calibration | DeckCheck)
            self.table.pieces = (self.table.pieces or self._spread) if wants_cards else ()
        if kiosk.play is not self._play:
            self._play = kiosk.play
            self._host = kiosk.play.game.simulation.host(kiosk.play.match.setup) if kiosk.play else None
            self._deal()
            if self._play and self._host and self._play.is_resumed:
                self.table.pieces = tuple(self._host.resume(self._play.match.state, self._recall(self._play)))
        if self._play and not (self._held or self._acting):
            self._keep(self._play)
        if not self._play or not self._host or self._held or now_s < self._act_s:
            return []
        self._act_s = now_s + 1 / FRAMES_PER_S
        if self._acting is None:
            acts = self._host.respond(self._play.match.state, self.table.pieces)
            if acts is None:
                self._deal()
            self._acting = self.table.perform(acts, lambda: kiosk.menu.menu.id if kiosk.menu else "") if acts else None
        self.is_moving = self._acting is not None
        press = next(self._acting, False) if self._acting else None
        if press is False:
            self._acting = None
        return [press] if isinstance(press, Press) else []

    def on_page(self, pointer: Pointer, now_s: float) -> Pointer | None:
        at = pointer.at.minus(_MIDDLE)
        if self._held and pointer.is_down is None:
            x, y = at.minus(self._held[1])
            reach = Point(*VIEW_MM).times(0.5).minus(Point(40, 45))
            place = Point(clamp(x, -reach.x, reach.x), clamp(y, -reach.y, reach.y))
            held = self.table.piece(self._held[0])
            self.table.put(replace(held, at=place, is_in_hand=held.is_in_hand and place.y > HAND_EDGE_MM))
            self._mouse_arm = (DrawnArm(place, 80),)
        elif pointer.is_down is False:
            self._held, self._mouse_arm = None, ()
        elif pointer.is_down and (piece := self._piece_at(at)):
            is_double = self._clicked[0] == piece.id and now_s - self._clicked[1] < _DOUBLE_CLICK_S
            self._clicked = ("" if is_double else piece.id, now_s)
            if pointer.is_secondary or is_double:
                self.table.apply(Flip(piece.id))
            else:
                self._held = (piece.id, at.minus(piece.at))
        return replace(pointer, at=pointer.at.minus(_SCREEN_AT).times(1 / _SCREEN_SCALE))

    def in_window(self, area: Rect) -> Rect:
        corner = Point(area.x, area.y).times(_SCREEN_SCALE).plus(_SCREEN_AT)
        return Rect(corner.x, corner.y, area.width * _SCREEN_SCALE, area.height * _SCREEN_SCALE)

    def around(self, shown: Page) -> Drawing:
        bezel = Rect(
            _SCREEN_AT.x - 4, _SCREEN_AT.y - 4, page.WIDTH * _SCREEN_SCALE + 8, page.HEIGHT * _SCREEN_SCALE + 8
        )
        shapes: list[Shape] = [_TABLE, replace(bezel, radius=8, stroke=RULE, stroke_width=3)]
        if not self.table.pieces:
            shapes.append(
                Text(msg("Start a game, and the cards are dealt here."), _TABLE.x, 0, _TABLE.width, 600, 32, CREAM)
            )
        shapes += (self._drawn(piece) for piece in self.table.pieces)
        for blob in (blob for arm in self.table.arms for blob in blobs_of(arm)[:-2]):
            ends = ((blob.to or blob.at).minus(blob.at), Point(0, 0))
            finger = Line(tuple(Point(round(x), round(y)) for x, y in ends), "#e8bf9a", 2 * blob.radius_mm)
            shapes.append(Group((finger,), *blob.at.plus(_MIDDLE)))
        shapes.append(Group(shown.drawing, *_SCREEN_AT, _SCREEN_SCALE, is_loose=True))
        shapes.append(Rect(bezel.x, 396, bezel.width, 184, PANEL, 14))
        shapes += (Text(line, bezel.x + 156, 408 + 54 * n, 424, 52, 20, MUTED, "left") for n, line in enumerate(_HELP))
        if self._held:
            face = self._renderer.prints[self._held[0]]
            shapes.append(Group(_card(face), bezel.x + 78, 488, round(160 / face.height_mm, 2)))
        else:
            shapes.append(Rect(bezel.x + 22, 408, 112, 160, radius=8, stroke=RULE, stroke_width=2))
            shapes.append(Text(msg("Only you see this"), bezel.x + 30, 408, 96, 160, 20, GOLD))
        return tuple(shapes)

    def _deal(self) -> None:
        self.table.pieces, self.table.arms = tuple(self._host.deal()) if self._host else (), ()
        self._acting, self._held, self._mouse_arm = None, None, ()

    def _keep(self, play: Play) -> None:
        if self._kept_in and self.table.pieces != self._kept:
            self._kept = self.table.pieces
            pieces = [(each.id, each.at, each.angle_deg, each.face_up, each.crystal) for each in self._kept]
            write_note(self._kept_in, {"seed": play.match.setup.seed, "pieces": pieces})

    def _recall(self, play: Play) -> list[Piece]:
        def pieces(note: dict[str, Any]) -> list[Piece]:
            stored = note["pieces"] if note["seed"] == play.match.setup.seed else ()
            return [Piece(self._renderer.prints[key].id, Point(*at), *rest) for key, at, *rest in stored]

        return (self._kept_in and read_note(self._kept_in, pieces)) or []

    def _piece_at(self, at: Point) -> Piece | None:
        for piece in reversed(self.table.pieces):
            side, (x, y) = self._renderer.side_shown(piece), at.minus(piece.at).turned(-piece.angle_deg)
            if abs(x) <= side.width_mm / 2 and abs(y) <= side.height_mm / 2:
                return piece
        return None

    def _drawn(self, piece: Piece) -> Group:
        side = self._renderer.side_shown(piece)
        shapes = _card(side)
        if piece.crystal and (spot := self._crystal_spots.get(side.id)):
            shapes = (*shapes, Circle(*spot, CRYSTAL_RADIUS_MM, HUE_BY_ID[piece.crystal].colour))
        return Group(shapes, *piece.at.plus(_MIDDLE), angle_deg=piece.angle_deg)


@cache
def _card(side: Print) -> Drawing:
    paper = Rect(-side.width_mm / 2, -side.height_mm / 2, side.width_mm, side.height_mm, WHITE, 2, INK, 0.3)
    return paper, *side.art()


def sim_rig(decks: Sequence[Deck], seed: int, kept_in: Path | None = None) -> Rig:
    table = MouseTable(decks, seed, kept_in)
    return Rig(msg("Simulated table"), lambda settings: table, Speaker, _WINDOW, window=table)
