"""Which faces a bought deck should learn from a round that has ended."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from tablekit.geometry import Point
from tablekit.table.table import BoughtFace

_BESIDE_ITS_PLACE_MM, _CLEARLY_NEARER = 110, 0.6
_SAME_PLACE_MM = 20


class Lesson(NamedTuple):
    """Pictures to store by card id, and the ids of pictures that have proved to be of other cards."""

    pictures: dict[str, bytes]
    mistaken: set[str]


class FaceMemory:
    """The rules' own numbers are the truth, whether they were read, typed or corrected."""

    def __init__(self) -> None:
        self._stored: dict[str, Point] = {}  # in this round

    def start_a_round(self) -> None:
        self._stored = {}

    def lesson(self, named: Mapping[str, Point], faces: Sequence[BoughtFace], learned: Collection[str]) -> Lesson:
        pairs = {face.card_id: face for face in faces if face.card_id and face.card_id in named}
        # A face that is read as a card of the round is that card, whichever place the kit gave it.
        others = [face for face in faces if face.card_id not in named]
        unread = [pair for pair in named.items() if pair[0] not in pairs]
        for card_id, _ in unread:
            if (face := _plainly_at(named[card_id], others)) and _is_nearest(card_id, face, unread):
                pairs[card_id] = face
        lesson = Lesson({}, set())
        for card_id, face in pairs.items():
            before = {each for each, at in self._stored.items() if at.distance(face.at) < _SAME_PLACE_MM}
            if card_id not in before and (card_id not in learned or face.card_id != card_id):
                lesson.mistaken.update(({*before, face.card_id or card_id} - named.keys()) & {*learned, *self._stored})
                lesson.pictures.update({card_id: face.picture} if card_id not in learned else {})
                self._stored = {each: at for each, at in self._stored.items() if each not in before} | {
                    card_id: face.at
                }
        return lesson


def _plainly_at(place: Point, faces: Sequence[BoughtFace]) -> BoughtFace | None:
    near = sorted(faces, key=lambda face: face.at.distance(place))[:2]
    distances_mm = [*(face.at.distance(place) for face in near), _BESIDE_ITS_PLACE_MM / _CLEARLY_NEARER]
    return near[0] if near and distances_mm[0] < min(_BESIDE_ITS_PLACE_MM, _CLEARLY_NEARER * distances_mm[1]) else None


def _is_nearest(card_id: str, face: BoughtFace, places: Collection[tuple[str, Point]]) -> bool:
    return min(places, key=lambda pair: pair[1].distance(face.at))[0] == card_id
