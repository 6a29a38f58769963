"""A script's table as a faultless camera would follow it, with no pixels."""

from testbed.story import FRAME_S, SPECS, arm_to

_COVERS_MM = 45


def watch(story, top):
    """One frame: a card is read unless it is face down, under another, or under a arm."""
    fingertips = tuple(arm.fingertip for arm in top.arms)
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
    story.arms = tuple(arm_to(arm.fingertip, arm.from_deg) for arm in top.arms if _is_in_view(arm.fingertip))
    story.wait(FRAME_S)


def _is_in_view(place):
    return abs(place.x) < 480 and abs(place.y) < 255


def perform(story, top, acts):
    for press in top.perform(acts, lambda: story.kiosk.menu.menu.id if story.kiosk.menu else ""):
        if press:
            story.press(press.button)
        watch(story, top)
