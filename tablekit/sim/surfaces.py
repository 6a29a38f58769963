"""Table tops, as BGR textures."""

import string

import cv2
import numpy as np

from tablekit.table.frame import Array

SURFACES = ("wood", "white", "black", "checked", "newsprint", "felt")


def surface(name: str, size: tuple[int, int], px_per_mm: float, random: np.random.Generator) -> Array:
    width, height = size
    if name == "wood":
        grain = clouds(size, (width // 260 + 2, height // 5), random) * 0.6 + clouds(size, (5, 22), random) * 0.4
        return _blend((52, 88, 132), (104, 156, 202), grain)
    if name == "checked":
        period = random.uniform(24, 90) * px_per_mm
        across, down = (((np.arange(n) % period) < period / 2).astype(np.float32) for n in size)
        return _blend((236, 238, 240), (44, 38, 168), (across[None, :] + down[:, None]) / 2)
    if name == "newsprint":
        return _newsprint(size, px_per_mm, random)
    if name == "gravel":
        stones = clouds(size, (round(width / px_per_mm / 3) + 2, round(height / px_per_mm / 3) + 2), random)
        return _blend((30, 34, 38), (205, 212, 218), stones)
    low, high = {
        "white": ((228,) * 3, (242,) * 3),
        "black": ((12,) * 3, (26,) * 3),
        "felt": ((58, 92, 24), (80, 124, 44)),
    }[name]
    return _blend(low, high, clouds(size, (width // 6, height // 6), random))


def clouds(size: tuple[int, int], cells: tuple[int, int], random: np.random.Generator) -> Array:
    """Smooth noise between 0 and 1."""
    coarse = random.random((cells[1], cells[0]), dtype=np.float32)
    return np.clip(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC), 0, 1)


def _blend(low: tuple[int, ...], high: tuple[int, ...], share: Array) -> Array:
    return cv2.merge([cv2.convertScaleAbs(share, alpha=b - a, beta=a) for a, b in zip(low, high, strict=True)])


def _newsprint(size: tuple[int, int], px_per_mm: float, random: np.random.Generator) -> Array:
    width, height = size
    page = np.full((height, width, 3), (208, 218, 222), np.uint8)
    column = round(110 * px_per_mm)
    letters = list(string.ascii_lowercase + " " * 5)
    for left in range(0, width, column):
        strip = page[:, left : left + column - round(6 * px_per_mm)]
        y = 0
        while y < height:
            kind = random.random()
            tall = round((random.uniform(30, 70) if kind < 0.03 else 13 if kind < 0.1 else 4.5) * px_per_mm)
            if kind < 0.03:
                photo = clouds((strip.shape[1], tall), (12, 9), random)
                strip[y : y + tall] = (photo[: height - y, :, None] * 190).astype(np.uint8)
            else:
                text = "".join(random.choice(letters, 70))
                weight = max(1, tall // 10)
                cv2.putText(
                    strip, text, (0, y + tall), cv2.FONT_HERSHEY_SIMPLEX, tall / 32, (40,) * 3, weight, cv2.LINE_AA
                )
            y += tall + 2
    return page
