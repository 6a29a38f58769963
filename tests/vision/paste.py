"""A second, much cruder renderer, which shares no code with the simulator, so that vision is not tuned to that one."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tablekit.installed import DECKS
from tablekit.printing.raster import picture_of
from tablekit.ui.catalogues import language

PRINTS = {key: item for deck in DECKS for key, item in deck.prints.items()}
SKIN = (222, 170, 135)


@cache
def _card(card_id, px_per_mm, angle_deg):
    large = picture_of(PRINTS[card_id], 2 * px_per_mm * 25.4, language()).convert("RGBA")
    return large.rotate(-angle_deg, Image.Resampling.BILINEAR, expand=True).reduce(2)


def pasted(cards, px_per_mm=1.6, size_mm=(800, 400), table=(96, 70, 48), discs=(), blur_px=0.7):
    """`cards` are (id, x, y, angle) and `discs` (x, y, radius, colour), in millimetres from the top left."""
    picture = Image.new("RGB", (round(size_mm[0] * px_per_mm), round(size_mm[1] * px_per_mm)), table)
    for card_id, x, y, angle_deg in cards:
        art = _card(card_id, px_per_mm, angle_deg)
        picture.paste(art, (round(x * px_per_mm - art.width / 2), round(y * px_per_mm - art.height / 2)), art)
    for x, y, radius, colour in discs:
        ImageDraw.Draw(picture).ellipse(
            [side * px_per_mm for side in (x - radius, y - radius, x + radius, y + radius)], colour
        )
    return picture.filter(ImageFilter.GaussianBlur(blur_px)) if blur_px else picture


def bgr(picture):
    return np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])
