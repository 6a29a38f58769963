"""Photos of a hand, as a phone would take them."""

from functools import cache

import cv2

from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.installed import DECKS
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer

_VIEW_MM = 320


@cache
def photo_of(*card_ids, width_px=1200, face_up=True, things=(), **optics):
    """In rows of four, the second a little to the right of the first."""
    pieces = [
        Piece(card_id, Point(place % 4 * 72 - 112 + place // 4 * 10, place // 4 * 98 - 50), place % 3 * 3 - 3, face_up)
        for place, card_id in enumerate(card_ids)
    ]
    camera = Optics(size=(width_px, width_px * 3 // 4), px_per_mm=width_px / _VIEW_MM, tilt_deg=6, **optics)
    picture = Renderer(DECKS, camera).shoot(pieces, things=things)
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 92))[1].tobytes()
