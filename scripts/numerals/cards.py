"""Draws number cards of endless designs, and things that have no numeral, as a camera would see them."""

import colorsys
import math
import random

import cv2
import numpy as np

from scripts.numerals.typefaces import DIGIT_PX, LETTERS
from tablekit.vision.numerals.inputs import CARD_IN_SHEET, SHEET_PX, Box

WIDE, TALL = 132, 189
_YS, _XS = np.mgrid[:TALL, :WIDE].astype(np.float32)
_NOISE = np.random.default_rng(0).normal(size=(600, 600, 3)).astype(np.float32)
_WHOLE = np.float32(255)
_TURNED = {"6": "9", "9": "6", "8": "8", "0": "0"}
u, chance = random.uniform, lambda share: random.random() < share


def colour():
    if chance(0.4):
        level = random.choice((u(0, 60), u(205, 255)))
        return tuple(min(255, level + u(0, 20)) for _ in range(3))
    return tuple(255 * each for each in colorsys.hsv_to_rgb(u(0, 1), u(0.15, 1), u(0.3, 1)))


def colour_against(other):
    while True:
        made = colour()
        if abs(sum(made) - sum(other)) > 170 or (math.dist(made, other) > 130 and chance(0.4)):
            return made


def noise(wide, tall):
    x, y = random.randrange(600 - wide), random.randrange(600 - tall)
    return _NOISE[y : y + tall, x : x + wide]


def clouds(wide, tall, across):
    return cv2.resize(noise(across, across), (wide, tall), interpolation=cv2.INTER_CUBIC)


def blend(picture, mask, paint, left=0, top=0):
    x, y = max(0, left), max(0, top)
    part = picture[y : max(y, top + mask.shape[0]), x : max(x, left + mask.shape[1])]
    window = np.s_[y - top : y - top + part.shape[0], x - left : x - left + part.shape[1]]
    if part.size:
        paint, share = paint[window] if isinstance(paint, np.ndarray) else filled(part, paint), mask[window] / _WHOLE
        part[:] = cv2.blendLinear(part, paint, 1 - share, share)


def filled(like, paint):
    return cv2.rectangle(np.empty(like.shape, np.float32), (0, 0), like.shape[1::-1], [*map(float, paint)], -1)


def lettering(text, glyphs, tall, is_wobbly):
    """A mask for each letter, all of one size, with a margin of `tall` / 2 round them."""
    parts, gap = [], DIGIT_PX * random.choice((u(0.02, 0.16), u(-0.06, 0.3)))
    for letter in text:
        mask, low = glyphs[letter]
        # So that nothing slight in these digits tells which way up they are. No other typeface would share it.
        if letter in _TURNED and chance(0.5):
            mask, low = glyphs[_TURNED[letter]][0][::-1, ::-1], -glyphs[_TURNED[letter]][1]
        parts.append((mask, low))
    scale, stretch = tall / DIGIT_PX, math.exp(random.gauss(0, 0.13))
    wide = (sum(mask.shape[1] + gap for mask, _ in parts) - gap) * scale * stretch
    size, x, masks = (round(wide + 1.4 * tall) + 4, round(2.4 * tall) + 4), -wide / 2, []
    slant, tilt = random.gauss(0, 0.13) * chance(0.3), random.gauss(0, 7 if chance(0.2) else 1)
    for mask, low in parts:
        own = scale * (u(0.88, 1.12) if is_wobbly else 1)
        small = cv2.resize(
            mask, [max(1, round(n)) for n in (mask.shape[1] * own * stretch, len(mask) * own)], None, 0, 0, 3
        )
        middle = np.array((small.shape[1] - 1, len(small) - 1)) / 2
        turn = cv2.getRotationMatrix2D((0, 0), tilt + is_wobbly * u(-9, 9), 1)[:, :2] @ [(1, slant), (0, 1)]
        step = mask.shape[1] * scale * stretch
        y = low * scale + is_wobbly * u(-0.08, 0.08) * tall - (x + step / 2) * math.sin(math.radians(tilt))
        shift = np.array((size[0] / 2 + x + step / 2, size[1] / 2 + y)) - turn @ middle
        masks.append(cv2.warpAffine(small, np.column_stack([turn, shift]), size))
        x += step + gap * scale * stretch
    if is_wobbly:
        places = np.dstack(np.meshgrid(*map(np.arange, size))) + clouds(*size, 6)[..., :2] * (tall * u(0.01, 0.04))
        masks = [cv2.remap(mask, places.astype(np.float32), None, cv2.INTER_LINEAR) for mask in masks]
    return [grown(mask, tall * 0.04) for mask in masks] if chance(0.2) else masks


def grown(mask, by_px):
    return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(1, round(by_px)) + 1,) * 2))


def write(card, text, glyphs, at, tall, is_turned=False, is_plain=False):
    """Returns its box and each letter's, or None if it does not fit."""
    masks = lettering(text, glyphs, tall, not is_plain and chance(0.25))
    whole = np.max(masks, axis=0)
    x, y, wide, high = cv2.boundingRect((whole > 60).view(np.uint8))
    if wide > WIDE - 8 or high < 4 or not wide:
        return None
    marks = np.zeros_like(whole)
    if not is_plain and chance(0.4 if set(text) <= set("0689") else 0.06):
        below, thick = y + high + max(2, round(tall * u(0.08, 0.22))), max(1, round(tall * u(0.05, 0.14)))
        if chance(0.8):
            inset = round(wide * u(-0.1, 0.2))
            marks[below : below + thick, max(0, x + inset) : x + wide - inset] = 255
        else:
            cv2.circle(marks, (x + wide + round(tall * 0.13), y + high - thick), thick, 255, -1)
    if is_turned:
        masks, whole, marks = [mask[::-1, ::-1].copy() for mask in masks], whole[::-1, ::-1], marks[::-1, ::-1]
        x, y = whole.shape[1] - x - wide, len(whole) - y - high
    left = round(min(max(at[0] - wide / 2, 4), WIDE - 4 - wide)) - x
    top = round(min(max(at[1] - high / 2, 4), TALL - 4 - high)) - y
    box = Box(left + x + wide / 2 - 0.5, top + y + high / 2 - 0.5, wide, high)
    under = card[top + y : top + y + high, left + x : left + x + wide].reshape(-1, 3)[::3]
    ground, whole = tuple(under.mean(0)), np.maximum(whole, marks)
    is_busy = under.std(0).max() > 28
    if not is_plain and (chance(0.15) or (is_busy and chance(0.35))):
        panel(card, box, ground := colour())
    elif chance(0.2) or is_busy:
        ground = colour() if is_busy else colour_against(ground)
        blend(card, grown(whole, tall * u(0.03, 0.13)), ground, left, top)
    if not is_plain and chance(0.15):
        blend(card, whole, colour(), left + round(tall * u(-0.08, 0.08)), top + round(tall * u(-0.08, 0.08)))
    ink, is_motley = colour_against(ground), chance(0.15)
    for mask in (*masks, marks) if is_motley else (whole,):
        paint = colour_against(ground) if is_motley else ink
        if chance(0.15):
            share = np.clip(clouds(*mask.shape[::-1], random.choice((2, 3, 12)))[..., :1] + 0.5, 0, 1)
            paint = np.float32(paint) * share + np.float32(colour_against(ground)) * (1 - share)
        blend(card, mask, paint, left, top)
    letters = (cv2.boundingRect((mask > 60).view(np.uint8)) for mask in masks)
    return box, [Box(left + x + w / 2, top + y + h / 2, max(w, 1), max(h, 1)) for x, y, w, h in letters]


def panel(card, box, paint):
    x, y = round(box.x + u(-2, 2)), round(box.y + u(-2, 2))
    wide, tall = (round(each / 2 * u(1.45, 2) + 3) for each in (box.wide, box.tall))
    for fill, line in ((paint, -1), (colour(), random.randint(1, 3)))[: 1 + chance(0.5)]:
        if (x + y) % 3:
            cv2.ellipse(card, (x, y), (max(wide, tall),) * 2 if x % 2 else (wide, tall), 0, 0, 360, fill, line)
        else:
            cv2.rectangle(card, (x - wide, y - tall), (x + wide, y + tall), fill, line)


def doodle(card):
    """Returns where it is, since the networks must learn that it is no numeral."""
    x, y, size, paint = random.randrange(WIDE), random.randrange(TALL), random.randint(4, 34), colour()
    line, kind = random.choice((-1, -1, 1, 2, 3, 5)), random.randrange(5)
    if kind < 2:
        start = random.randrange(360)
        arc = (start, start + random.choice((360, 360, 180, 120)))
        cv2.ellipse(card, (x, y), (size, round(size * u(0.4, 1)) if kind else size), u(0, 180), *arc, paint, line)
    else:
        count = random.choice((3, 4, 5, 6, 10))
        angles = np.arange(count) * math.tau / count + u(0, 7)
        radii = size * (
            np.random.uniform(0.3, 1, count) if kind > 2 else np.resize((1, 1 if count < 10 else 0.45), count)
        )
        points = np.int32(np.column_stack([x + radii * np.cos(angles), y + radii * np.sin(angles)]))
        if line < 0:
            cv2.fillPoly(card, [points], paint)
        if line > 0 or chance(0.4):
            cv2.polylines(card, [points], kind < 4, colour(), abs(line))
    return Box(x, y, 2 * size * u(0.6, 1), 2 * size)


def background():
    card, kind = filled(noise(WIDE, TALL), colour() if chance(0.65) else (240, 242, 245)), random.random()
    along = _XS * math.cos(angle := random.choice((0, math.pi / 2, u(0, 7)))) + _YS * math.sin(angle)
    if kind < 0.1:
        card += (np.float32(colour()) - card) * ((along - along.min()) / np.ptp(along))[..., None]
    elif kind < 0.22:
        along = np.hypot(_XS - u(0, WIDE), _YS - u(0, 1.4 * TALL)) if chance(0.4) else along
        inks = np.float32([colour() for _ in range(random.choice((2, 2, 7)))])
        bands = along // (step := u(4, 30)) + (_XS * math.sin(angle) - _YS * math.cos(angle)) // step * chance(0.3)
        card += (inks[bands.astype(int) % len(inks)] - card) * np.float32(u(0.2, 1))
    elif kind < 0.34:
        card += clouds(WIDE, TALL, random.choice((3, 6, 14, 40))) * np.float32(u(5, 45))
    spots = [doodle(card) for _ in range(random.choice((0, 0, 1, 3, 6, 12, 25)))]
    for _ in range(chance(0.45) + chance(0.15)):
        inset = random.randint(0, 14)
        cv2.rectangle(card, (inset, inset), (WIDE - 1 - inset, TALL - 1 - inset), colour(), random.randint(1, 9))
    return card, spots


def some_number():
    number = random.choice(
        (random.randint(1, 100), random.randint(1, 100), random.randint(1, 100), random.randint(0, 9))
    )
    text = random.choice(("100", "66", "99", "68", "89", "86", "98", "11", "17", "71")) if chance(0.08) else str(number)
    return text.zfill(2) if chance(0.08) else text


def design(families):
    """A card, its numerals as (box, text, is it turned, its digits' boxes), and the boxes of things that are not."""
    (card, others), glyphs, numerals = background(), random.choice(random.choice(families)), []
    text = some_number() if chance(0.8) else None
    for line in range(random.choice((0, 0, 1, 2) if text else (0, 0, 2, 5, 8))):
        words = "".join(random.choices(LETTERS, k=random.randint(2, 8)))
        words = random.choice((words, words, some_number() + words, words + some_number()))
        at, font = (WIDE / 2, u(10, TALL - 10)), random.choice(random.choice(families)) if line else glyphs
        if written := write(card, words, font, at, u(6, 16), is_plain=True):
            others += [written[0], random.choice(written[1])]
    tall = math.exp(u(math.log(15), math.log(115)))
    at = (WIDE / 2 + u(-3, 3) if chance(0.75) else u(0, WIDE), TALL / 2 + u(-8, 8) if chance(0.5) else u(0, TALL))
    shown = text or (random.choice(("+2", "+4", "#1", "?", *random.choices(LETTERS, k=12))) if chance(0.5) else "")
    wanted = [(at, tall, False)] * bool(shown)
    if shown and chance(0.3):
        corner, small = u(10, 26), u(12, 24)
        wanted = (
            wanted[: chance(0.8)]
            + [((corner, corner), small, False), ((WIDE - corner, TALL - corner), small, True)][: 1 + chance(0.7)]
        )
    if text and wanted and chance(0.15):
        rule = round(wanted[0][0][1] + random.choice((-1, 1)) * wanted[0][1] * u(0.65, 1.1))
        cv2.line(card, (inset := random.randint(4, 16), rule), (WIDE - inset, rule), colour(), random.randint(1, 4))
    for place, size, is_turned in wanted:
        if any(
            abs(place[0] - box.x) < box.wide / 2 + 1.4 * size and abs(place[1] - box.y) < box.tall / 2 + size
            for box, *_ in numerals
        ):
            continue
        written = next(
            filter(None, (write(card, shown, glyphs, place, size * 0.75**n, is_turned) for n in range(5))), None
        )
        if written and text:
            numerals.append((written[0], text, is_turned, written[1]))
        elif written:
            others.append(written[0])
    return card, numerals, others


def cover(card, numerals):
    """A finger, a crystal, glare or another card. Returns its mask."""
    mask, kind = np.zeros((TALL, WIDE), np.uint8), random.randrange(4)
    aim = random.choice(numerals[0][3]) if numerals and chance(0.6) else Box(u(0, WIDE), u(0, TALL), 0, 0)
    tip, angle = np.array((aim.x + u(-14, 14), aim.y + u(-14, 14))), u(0, 7)
    far = np.int32(tip + 400 * np.array((math.cos(angle), math.sin(angle)))).tolist()
    if kind < 2:
        cv2.line(mask, np.int32(tip).tolist(), far, 255, random.randint(38, 62))
    elif kind == 2:
        cv2.circle(mask, np.int32(tip).tolist(), random.randint(14, 30), 255, -1)
    else:
        mask[:, slice(max(0, round(tip[0])), None) if chance(0.5) else slice(max(0, round(tip[0])))] = 255
    skin = np.float32((0.6, 0.72, 1)) * u(70, 245)
    is_glare = kind == 1 and chance(0.5)
    mask = cv2.GaussianBlur(mask, (0, 0), 6 if is_glare else 1)
    blend(card, mask, (255, 255, 255) if is_glare else tuple(skin) if kind < 2 else colour())
    return mask


def photographed(card):
    """The sheet, and the homography to it. A card's corners are never found exactly."""
    error = np.random.normal(0, 1, (4, 2)) * random.choice((0.7, 1.5, 3)) + np.random.normal(0, 1, 2)
    corners = np.float32([(0, 0), (WIDE, 0), (WIDE, TALL), (0, TALL)]) - 0.5
    warp = cv2.getPerspectiveTransform(corners, CARD_IN_SHEET + np.float32(error))
    sheet = cv2.resize(np.float32(colour()) + noise(12, 12) * np.float32(u(0, 25)), SHEET_PX)
    cv2.warpPerspective(card, warp, SHEET_PX, sheet, borderMode=cv2.BORDER_TRANSPARENT)
    light = 1 + clouds(48, 70, 2)[..., :1] * 0.1
    if chance(0.25):
        light *= 1 - u(0.2, 0.6) * np.clip(clouds(48, 70, 3)[..., :1] * u(2, 30), 0, 1)
    light = cv2.resize(np.float32(light * u(0.55, 1.1) * np.random.uniform(0.85, 1.1, 3)), SHEET_PX)
    sheet = cv2.convertScaleAbs((sheet * np.float32(u(0.7, 1)) + np.float32(u(0, 35))) * light)
    sheet = cv2.GaussianBlur(sheet, (0, 0), sigmaX=(blur := u(0.4, 1.7)), sigmaY=blur * u(0.7, 1.3))
    grain = cv2.resize(noise(*(round(side * share) for share in [u(0.45, 1)] for side in SHEET_PX)), SHEET_PX)
    sheet = cv2.addWeighted(sheet, 1, grain, u(0.5, 7), 0, dtype=cv2.CV_8U)
    if chance(0.3):
        sheet = cv2.imdecode(cv2.imencode(".jpg", sheet, [cv2.IMWRITE_JPEG_QUALITY, random.randint(25, 85)])[1], 1)
    return sheet, warp


def example(families):
    """A sheet, its numerals that can be read whole, and the boxes of all that must not be read."""
    card, numerals, others = design(families)
    card = np.clip(card, 0, 255, card)
    if chance(0.14):
        mask = cover(card, numerals)
        for numeral in list(numerals):
            hidden = [
                mask[max(0, int(y - h / 2)) : int(y + h / 2) + 1, max(0, int(x - w / 2)) : int(x + w / 2) + 1].mean()
                / 255
                for x, y, w, h in numeral[3]
            ]
            if max(hidden) > 0.2:
                numerals.remove(numeral)
                others += [numeral[0], numeral[3][int(np.argmin(hidden))]] * 2 if max(hidden) > 0.45 else []
    elif numerals and set(numerals[0][1]) - set("018") and chance(0.04):
        mirrored = [box._replace(x=WIDE - 1 - box.x) for box, *_ in numerals]
        card, numerals, others = card[:, ::-1].copy(), [], mirrored * 2
    sheet, warp = photographed(card)

    def moved(box):
        return Box(*cv2.perspectiveTransform(np.float32([[box[:2]]]), warp)[0, 0].tolist(), *box[2:])

    others += [random.choice(digits) for *_, digits in numerals[:1] if len(digits) > 1 and chance(0.5)]
    return sheet, [(moved(box), text, is_turned) for box, text, is_turned, _ in numerals], [*map(moved, others)]
