"""Finds the light in which a look would be as bright as a patch is.

    seen = shade * (clear * print + (1 - clear) * glare)

The print is the look, blurred as the patch is, with a gain and an offset that change slowly. A shadow multiplies it.
Glare is a veil, which lets only the `clear` share of it through.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from tablekit.geometry import clamp
from tablekit.table.frame import Array
from tablekit.vision.learned.look import Look
from tablekit.vision.learned.patch import TALL, WIDE, halved, warped

_X, _Y = np.meshgrid(np.linspace(-1, 1, WIDE, dtype=np.float32), np.linspace(-1, 1, TALL, dtype=np.float32))
# Lamps change slowly across a card, as these do.
SLOW = np.stack([np.ones_like(_X), _X, _Y, _X * _Y, _X * _X - 1 / 3, _Y * _Y - 1 / 3], axis=-1)
FITTED = np.s_[::2, ::2]
FLARE = 12.0  # added to both sides of a ratio, so that it means something in black ink too
FEW_SLOW = SLOW[FITTED].reshape(-1, 6)
ONES = np.ones((TALL, WIDE), np.float32)
_BLUR_RIDGE = np.diag([1e-6, *[3e-4] * 4, *[1e-6] * 6])
_LIGHT_RIDGE = np.diag([1e-6, 0.004, 0.004, 0.01, 0.01, 0.01, *[1e-6] * 6, 1e-3])
_SHADOW_WINDOW_PX = 31
_UNEVEN, _BOLD = 0.75, 0.8
_STREAK_PX, _SHADOW_PX = 11, 15  # medians that leave them, and no stroke of print


@dataclass(frozen=True, eq=False)
class Light:
    """One explanation of a patch's brightness. Levels are those of the patch, outside any shadow."""

    ink: Array  # the look, in its contrasts about its mean
    gains: Array
    offsets: Array
    blur: float  # beyond the look's own, as a share of a blur of two pixels
    shade: Array
    clear: Array
    glare: float = 255

    @cached_property
    def print(self) -> Array:
        return np.asarray(self.gains * self.ink + self.offsets)

    @cached_property
    def lit(self) -> Array:
        return np.asarray(self.shade * (self.glare + FLARE + self.clear * (self.print - self.glare)) - FLARE)

    @cached_property
    def passed(self) -> Array:
        return self.shade * self.clear

    @cached_property
    def strength(self) -> Array:
        """Grey levels in the patch for one contrast of the look."""
        return self.gains * self.passed

    @property
    def has_glare(self) -> bool:
        return self.clear is not ONES

    @cached_property
    def is_uneven(self) -> bool:
        return bool(self.passed.min() < _UNEVEN * self.passed.max())

    @property
    def is_bold(self) -> bool:
        return bool(self.shade.min() < _BOLD * self.shade.max() or self.clear.min() < _BOLD)

    @property
    def blur_px(self) -> float:
        return float(2 * max(self.blur, 0) ** 0.5)

    @cached_property
    def veil(self) -> Array:
        """The grey levels that glare adds."""
        return np.asarray(self.shade * (1 - self.clear) * self.glare)

    def broadened(self) -> "Light":
        """Without whatever is as narrow as a stroke of print. The edges of shadows and streaks stay."""
        clear = _without_strokes(self.clear, _STREAK_PX) if self.has_glare else ONES
        return replace(self, shade=_without_strokes(self.shade, _SHADOW_PX), clear=clear)

    def moved(self, to_this: Array) -> "Light":
        """Its shadows and glare, for a patch that is cut a little differently."""
        shade, clear = (warped(each, to_this, (WIDE, TALL)) for each in (self.shade, self.clear))
        return replace(self, shade=shade, clear=clear if self.has_glare else ONES)

    def in_contrasts(self, brightness: Array) -> Array:
        """With this light taken out, to compare with the look's ink. It may be a close-up."""
        size = brightness.shape[1], len(brightness)
        return np.asarray((brightness - cv2.resize(self.added, size)) / cv2.resize(self.strength, size))

    @property
    def shapes(self) -> list[Array]:
        """Of its shadows and its glare, if it has any."""
        return [1 / self.shade, 1 / self.clear] if self.is_uneven else []

    @cached_property
    def added(self) -> Array:
        return np.asarray(self.lit - self.strength * self.ink)

    def weights(self, brightness: Array) -> Array:
        """For the pixels that are fitted. What the light does not explain must not bend it."""
        return _weights((brightness - self.lit)[FITTED], float(self.strength[FITTED].mean()))

    @cached_property
    def doubt(self) -> Array:
        """By how many grey levels this may be out, where it changes quickly."""
        in_glare = (0.05 * np.abs(1 - self.clear) + 0.3 * steepness(self.clear)) * np.abs(self.glare - self.print)
        return np.asarray(0.4 * steepness(self.shade) * np.abs(self.print + FLARE) + self.shade * in_glare)


UNLIT = Light(ONES, ONES, ONES, 0, ONES, ONES)


def even_light(brightness: Array, look: Look) -> Light:
    """Quick, and enough for lamps and for a broad, faint shadow."""
    return refined(brightness, look, UNLIT)


def refined(brightness: Array, look: Look, start: Light) -> Light:
    light = with_print(brightness, look, start, np.ones(len(FEW_SLOW), np.float32))
    light = with_print(brightness, look, light, light.weights(brightness))
    light = replace(light, shade=broad_shade(brightness, light.print))
    return with_print(brightness, look, light, light.weights(brightness))


def hard_shade(brightness: Array, look: Look) -> Array | None:
    """The share of the light that each pixel has, if a shadow crosses the patch. The look need not be quite in line."""
    shade = broad_shade(brightness, look.brightness)
    if quantile(shade[FITTED], 0.03) >= 0.8 * quantile(shade[FITTED], 0.97):
        return None
    return shade / quantile(shade[FITTED], 0.9)


def with_print(brightness: Array, look: Look, light: Light, weights: Array, ridge: Array = _LIGHT_RIDGE) -> Light:
    """Fits the blur and the slow light again, under the same shadows and glare."""
    fitted, softenings = _softenings(look)
    shade, clear = light.shade[FITTED].ravel(), light.clear[FITTED].ravel()
    bare = ((brightness[FITTED].ravel() + FLARE) / shade - FLARE - light.glare) / clear + light.glare
    weights = weights * (shade * clear) ** 2
    # Blur is fitted apart from the light, since on a fine pattern the one could pass for the other.
    sharp_gain, *soft = _solved(fitted, bare, weights, _BLUR_RIDGE)[:5].tolist()
    blurs = np.clip(np.array(soft, np.float32) / max(sharp_gain, 0.5), -1.5, 4)
    ink = softenings @ np.array([1, *blurs], np.float32)
    # Cameras differ in what a shadow does to black.
    depth = 1 / light.shade - 1
    terms = np.hstack([FEW_SLOW * ink[FITTED].reshape(-1, 1), FEW_SLOW, depth[FITTED].reshape(-1, 1)])
    terms = _solved(terms, bare, weights, ridge)
    gains = np.maximum(SLOW @ terms[:6], 0.08 * max(float(terms[0]), 0.5))
    blur = clamp(float((blurs[0] + blurs[2]) / 8 + blurs[3]), -0.6, 1.5)
    return replace(light, ink=ink, gains=gains, offsets=SLOW @ terms[6:12] + terms[12] * depth, blur=blur)


def _without_strokes(shares: Array, window_px: int) -> Array:
    logs = cv2.log(shares)
    least, scale = float(logs.min()), 250 / (float(np.ptp(logs)) + 1e-3)
    medians = cv2.medianBlur(cv2.convertScaleAbs(logs - least, alpha=scale), window_px)
    return cv2.exp(medians.astype(np.float32) / scale + least)


def _weights(error: Array, contrast: float) -> Array:
    error = np.abs(error).ravel()
    return np.asarray(1 / (1 + (error / (2.5 * quantile(error, 0.5) + 0.04 * contrast)) ** 2))


def _solved(terms: Array, values: Array, weights: Array, ridge: Array) -> Array:
    weighted = terms * weights[:, None]
    return np.asarray(np.linalg.solve(weighted.T @ terms + ridge * weights.sum(), values @ weighted), np.float32)


def broad_shade(brightness: Array, model: Array, window_px: int = _SHADOW_WINDOW_PX) -> Array:
    """A median keeps the hard edge of a shadow, and passes over strokes of print that differ."""
    ratio = cv2.log((np.maximum(brightness, 0) + FLARE) / (np.maximum(model, 0) + FLARE))
    middle = quantile(ratio[FITTED], 0.5)
    levels = np.clip((halved(ratio) - middle) * 80 + 128.5, 0, 255).astype(np.uint8)
    smooth = cv2.resize(cv2.medianBlur(levels, window_px // 2).astype(np.float32), (WIDE, TALL))
    return np.asarray(cv2.exp((smooth - 128) / 80 + middle))


def steepness(values: Array) -> Array:
    return np.asarray(cv2.blur(cv2.morphologyEx(values, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), (3, 3)) / 2)


def noise_of(error: Array) -> float:
    return 4 * quantile(np.abs(error - cv2.blur(error, (5, 5)))[FITTED], 0.25)


def quantile(values: Array, share: float) -> float:
    """Far quicker than numpy's own, for so few values."""
    place = int(values.size * share)
    return float(np.partition(values.ravel(), place)[place])


@lru_cache(maxsize=32)
def _softenings(look: Look) -> tuple[Array, Array]:
    """What blur is fitted with; and the print with four ways to blur it."""
    curves = [cv2.Sobel(look.ink, -1, across, 2 - across, scale=1 / 8) for across in (0, 1, 2)]
    softenings = np.dstack([look.ink, *curves, cv2.GaussianBlur(look.ink, (0, 0), 2) - look.ink])
    return np.dstack([softenings, SLOW])[FITTED].reshape(-1, 11), softenings
