"""A script's table as a faultless camera would follow it, with no pixels."""

from tablekit.core.geometry import Point
from tests.story import FRAME_S, SPECS

_COVERS_MM = 45


def watch(story, top):
    """One frame: a card is read unless it is face down, under another, or under a hand."""
    fingertips = tuple(hand.fingertip for hand in top.hands)
    lying = {}
    for place, piece in enumerate(top.pieces):
        if piece.face_up and all(piece.at.distance(later.at) > _COVERS_MM for later in top.pieces[place + 1 :]):
            lying[piece.id] = piece
    story.take(*(name for name, card in list(story.cards.items()) if name not in lying or card.at != lying[name].at))
    for name, piece in lying.items():
        is_hidden = any(tip.distance(piece.at) < _COVERS_MM for tip in fingertips)
        if name in story.cards:
            story.change(name, hidden=is_hidden)
        elif not is_hidden and name in SPECS:
            story.put(name, name, *piece.at, piece.angle_deg)
    story.hands = tuple(
        Point(back_mm, 0).turned(hand.from_deg).plus(hand.fingertip)
        for hand in top.hands
        for back_mm in range(0, 240, 20)
    )
    story.wait(FRAME_S)


def perform(story, top, acts):
    for press in top.perform(acts):
        if press:
            story.press(press.button)
        watch(story, top)
