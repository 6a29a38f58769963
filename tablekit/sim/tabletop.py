import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from tablekit.engine.script import (
    Act,
    Answer,
    AtOnce,
    Flip,
    Gesture,
    Hover,
    IfWarned,
    Lay,
    Piece,
    Push,
    Shift,
    Take,
    Wait,
)
from tablekit.geometry import Point, ease
from tablekit.sim.optics import HEIGHT_MM
from tablekit.sim.renderer import DrawnArm
from tablekit.table.frame import FRAMES_PER_S
from tablekit.ui.buttons import Button, Press

_OFF_TABLE_MM, _SEAT_MM = 480, 700
_REACH_S, _MOMENT_S = 0.5, 0.1
_SPEED_OVER_S = 0.02
_LISTENS_FOR_A_WARNING_S = 3.0
_OUT_OF_SIGHT = Point(540, 380)


class TableTop:
    """The cards and arms of a simulated table, which carry out a script frame by frame."""

    def __init__(self, pieces: Iterable[Piece] = (), seed: int = 0, frames_per_s: int = FRAMES_PER_S) -> None:
        """A multiple of the usual `frames_per_s` shows the same play, with more frames in between."""
        self._frames_per_s = frames_per_s
        self.pieces = tuple(pieces)  # later ones lie on earlier ones
        self.arms: tuple[DrawnArm, ...] = ()
        self._random = random.Random(seed)
        self._gestures: list[Iterator[DrawnArm]] = []

    def piece(self, piece_id: str) -> Piece:
        return next(piece for piece in self.pieces if piece.id == piece_id)

    def put(self, piece: Piece) -> None:
        self.pieces = (*(other for other in self.pieces if other.id != piece.id), piece)

    def remove(self, piece_id: str) -> None:
        self.pieces = tuple(piece for piece in self.pieces if piece.id != piece_id)

    def apply(self, act: Act) -> None:
        """What an act leaves behind, at once and with no arm."""
        match act:
            case Lay(piece):
                self.put(piece)
            case Shift(piece_id, to):
                self.put(replace(self.piece(piece_id), at=to))
            case Flip(piece_id, nudge, turn_deg):
                old = self.piece(piece_id)
                self.put(Piece(piece_id, old.at.plus(nudge), old.angle_deg + turn_deg, not old.face_up))
            case Take(ids):
                self.pieces = tuple(piece for piece in self.pieces if piece.id not in ids)

    def perform(self, acts: Iterable[Act], question: Callable[[], str] = str) -> Iterator[Press | None]:
        """Yields once a frame, with any press made since the last. `question` tells what is on screen."""
        for act in acts:
            for press in self._frames_of(act, question):
                if self._gestures:
                    moved = [(gesture, arm) for gesture in self._gestures if (arm := next(gesture, None))]
                    self._gestures, self.arms = [pair[0] for pair in moved], tuple(pair[1] for pair in moved)
                yield press

    def _frames_of(self, act: Act, question: Callable[[], str]) -> Iterator[Press | None]:
        match act:
            case Push(button, held, unless_asked):
                yield from self._pressed(None if unless_asked and question().partition(" ")[0] else Press(button, held))
            case Wait(seconds):
                yield from self._frames(seconds)
            case Answer(asked, choice, within_s):
                for _ in self._frames(within_s):
                    yield None
                    if question().startswith(asked):
                        for press in (*[Press(Button.B)] * choice, Press(Button.A), None):
                            yield from self._pressed(press)
                        break
            case IfWarned(reason, acts):
                for _ in self._frames(_LISTENS_FOR_A_WARNING_S):
                    yield None
                    if reason in question().split():
                        yield from (press for each in acts for press in self._frames_of(each, question))
                        break
            case AtOnce(chore):
                self.apply(chore)
                yield from self._frames(_MOMENT_S)
            case Gesture():
                self._gestures.append(self._move(act))
                yield from self._frames(
                    sum(point.seconds for point in act.waypoints) + 0.1 if act.wait_s is None else act.wait_s
                )
            case _:
                yield from self._by_arm(act)
                self.arms = ()
                yield from self._frames(_MOMENT_S)

    def _move(self, gesture: Gesture) -> Iterator[DrawnArm]:
        skin = round(math.degrees(math.atan2(*gesture.shoulder)) / 40)
        for start, end in pairwise((gesture.waypoints[0], *gesture.waypoints)):
            before = {piece.id: piece for piece in start.pieces}
            frames = self._count(end.seconds)
            for frame in range(1, frames + 1):
                near = _SPEED_OVER_S * self._frames_per_s / 2
                share, step = ease(frame / frames), ease((frame + near) / frames) - ease((frame - near) / frames)
                for piece in end.pieces:
                    if piece.id in before and before[piece.id] != piece:
                        self.put(piece if frame == frames else _between(before[piece.id], piece, share, step))
                        if abs((at := self.pieces[-1].at).x) > _OUT_OF_SIGHT.x or abs(at.y) > _OUT_OF_SIGHT.y:
                            self.remove(piece.id)
                height_mm = self.pieces[-1].height_mm if end.pieces and self.pieces else 0
                tip = start.fingertip.towards(end.fingertip, share).times(HEIGHT_MM / (HEIGHT_MM - height_mm))
                # An arm that is drawn right back still points at the table.
                is_drawn_back = math.hypot(*tip) > math.hypot(*gesture.shoulder) - 1
                x, y = gesture.shoulder if is_drawn_back else gesture.shoulder.minus(tip)
                yield DrawnArm(tip, math.degrees(math.atan2(y, x)), skin, height_mm)

    def _by_arm(self, act: Lay | Shift | Flip | Take | Hover) -> Iterator[None]:
        if isinstance(act, Lay | Hover):
            place = act.piece.at if isinstance(act, Lay) else act.at
        else:
            place = self.piece(act.ids[0] if isinstance(act, Take) else act.id).at
        from_deg = self._random.choice((90, -90)) + self._random.uniform(-35, 35)
        if isinstance(act, Lay | Take | Hover) and act.seat_deg is not None:
            x, y = Point(_SEAT_MM, 0).turned(act.seat_deg).minus(place)
            from_deg = math.degrees(math.atan2(y, x))
        arm = DrawnArm(place, from_deg, self._random.randrange(4))
        away = Point(_OFF_TABLE_MM + math.hypot(*place), 0).turned(from_deg).plus(place)

        yield from self._glide(arm, away, place, act.piece if isinstance(act, Lay) else None)
        yield from self._frames(act.rest_s if isinstance(act, Hover) else 0.1)
        if isinstance(act, Shift):
            yield from self._glide(arm, place, act.to, self.piece(act.id))
            place = act.to
        elif isinstance(act, Flip):
            lifted = self.piece(act.id)
            self.remove(act.id)
            yield from self._frames(0.2)
            self.put(lifted)
        elif isinstance(act, Take):
            for piece_id, following in zip(act.ids, act.ids[1:], strict=False):
                self.remove(piece_id)
                yield from self._glide(arm, place, (place := self.piece(following).at), None, 0.2)
            yield from self._glide(arm, place, away, self.piece(act.ids[-1]))
            self.apply(act)
            return
        self.apply(act)
        yield from self._frames(_MOMENT_S)
        yield from self._glide(arm, place, away, None)

    def _glide(
        self, arm: DrawnArm, start: Point, end: Point, carried: Piece | None, seconds: float = _REACH_S
    ) -> Iterator[None]:
        frames = self._count(seconds)
        for frame in range(1, frames + 1):
            at = start.towards(end, ease(frame / frames))
            self.arms = (replace(arm, fingertip=at),)
            if carried:
                self.put(replace(carried, at=at))
            yield None

    def _count(self, seconds: float) -> int:
        return round(seconds * FRAMES_PER_S) * self._frames_per_s // FRAMES_PER_S

    def _frames(self, seconds: float) -> list[None]:
        return [None] * self._count(seconds)

    def _pressed(self, press: Press | None) -> list[Press | None]:
        return [*self._frames(_MOMENT_S)[1:], press]


def _between(start: Piece, end: Piece, share: float, step: float) -> Piece:
    """`step` is the share of the way that is covered in `_SPEED_OVER_S`."""
    is_turning, nearer = start.face_up != end.face_up, end if share > 0.5 else start
    return replace(
        nearer,
        at=start.at.towards(end.at, share),
        angle_deg=start.angle_deg + (end.angle_deg - start.angle_deg) * share,
        height_mm=start.height_mm
        + (end.height_mm - start.height_mm) * share
        + 20 * math.sin(math.pi * share) * is_turning,
        width_share=max(0.05, abs(math.cos(math.pi * share)) * nearer.width_share)
        if is_turning
        else nearer.width_share,
        speed=end.at.minus(start.at).times(step / _SPEED_OVER_S),
    )
