"""Searches for the hard shadows and the streaks of glare that would explain a patch."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from tablekit.geometry import clamp
from tablekit.table.frame import Array
from tablekit.vision.learned.bands import Band, bands_in
from tablekit.vision.learned.light import (
    FEW_SLOW,
    FITTED,
    FLARE,
    ONES,
    UNLIT,
    Light,
    broad_shade,
    hard_shade,
    noise_of,
    quantile,
    refined,
    steepness,
    with_print,
)
from tablekit.vision.learned.look import Look

_STIFF_RIDGE = np.diag([1e-6, *[1.0] * 5, 1e-6, *[1.0] * 5, 1e-3])
_NEARBY = np.ones((41, 41), np.uint8)
_LONG_PX, _SHORT_PX = 33, 9  # how far along a band it is found, and then trimmed
_MOST_STEPS = 5
_WORTH_A_STEP = 0.012  # in misfit
_LEAST_CLEAR, _MOST_CLEAR = 0.06, 1.3
_ABOVE_PAPER = 1.05  # glare is at least this much brighter than the palest print
_CORNER_WINDOW_PX = 11


def uneven_lights(brightness: Array, look: Look, even: Light, known: Light | None) -> Iterator[Light]:
    """Those that explain more. In grey, glare can pass for a patch of sun, so it is tried by itself first."""
    fit = _Fit(brightness, look, even)

    def searched() -> Iterator[Light]:
        unshaded = fit.start(UNLIT)
        yield fit.grown(unshaded, with_shadows=False)
        if (shade := hard_shade(brightness, look)) is not None:
            yield fit.grown(fit.start(replace(UNLIT, shade=shade)))
        yield fit.grown(unshaded)

    least = fit.misfit(even) - _WORTH_A_STEP
    lights = [fit.grown(fit.start(known), most_steps=2)] if known else searched()
    # A band that is faint, or that only darkens like a veil, is likelier to be a pale fill in another card's print.
    yield from (light for light in lights if fit.misfit(light) < least and light.is_bold)


def shadow_only(brightness: Array, look: Look) -> Iterator[Light]:
    """A broad shadow, if there is one. It has no bands, so it cannot pass for a fill."""
    if (shade := hard_shade(brightness, look)) is not None:
        yield refined(brightness, look, replace(UNLIT, shade=shade))


class _Fit:
    """Adds whichever shadow or streak explains most, one at a time."""

    def __init__(self, brightness: Array, look: Look, even: Light) -> None:
        self._seen, self._look = brightness, look
        contrast = float(np.median(even.strength[FITTED]))
        # How far a pixel is out in the right light, squared. It is the same for every light, so that they compare.
        self._spread = (noise_of(brightness - even.lit) + 0.3 + contrast * (0.012 + 0.08 * look.edges)) ** 2

    def misfit(self, light: Light) -> float:
        return float(cv2.mean(cv2.log(1 + (self._seen - light.lit) ** 2 / self._spread))[0])

    def start(self, light: Light) -> Light:
        weights = np.ones(len(FEW_SLOW), np.float32)
        for _ in range(3):
            # A print that was free to bend would take up part of a band, and leave a rest that is no band.
            light = with_print(self._seen, self._look, light, weights, _STIFF_RIDGE)
            weights = light.weights(self._seen)
        return light

    def grown(self, light: Light, with_shadows: bool = True, most_steps: int = _MOST_STEPS) -> Light:
        for _ in range(most_steps):
            error = self._seen - light.lit
            bands = bands_in(error / np.sqrt(self._spread + 0.1 * error * error), 2)
            steps = [self._veiled(light, band) for band in bands]
            if with_shadows:
                steps += [self._shaded(light, bands[0]), self._broadly_shaded(light)]
            step = min(steps, key=self.misfit)
            is_worth_it = self.misfit(step) < self.misfit(light) - _WORTH_A_STEP
            light = step if is_worth_it else light
            light = with_print(self._seen, self._look, light, light.weights(self._seen))
            if not is_worth_it:
                break
        return light

    def _broadly_shaded(self, light: Light) -> Light:
        """A wide median rounds the corners of a shadow. A narrow one restores them, within the depths found nearby."""
        depths = broad_shade(self._seen, (light.lit + FLARE) / light.shade - FLARE)
        closer = light.shade * broad_shade(self._seen, light.lit, _CORNER_WINDOW_PX)
        return replace(light, shade=np.clip(closer, cv2.erode(depths, _NEARBY), cv2.dilate(depths, _NEARBY)))

    def _shaded(self, light: Light, band: Band) -> Light:
        error, effect = self._seen - light.lit, np.maximum(light.lit, 0) + FLARE
        change = self._along(band, error, effect, self._along(band, error, effect, self._along(band, error, effect)))
        change += self._trimmed(band, error - change * effect, effect, 0.1 * np.abs(change) + steepness(change))
        return replace(light, shade=light.shade * np.clip(1 + change, 0.15, 6))

    def _veiled(self, light: Light, band: Band) -> Light:
        dimmest = min(_ABOVE_PAPER * quantile(light.print[FITTED], 0.99), 256 / float(light.shade.min()))
        glare = light.glare if light.has_glare else dimmest
        error, change = self._seen - light.lit, np.zeros_like(ONES)
        for turn in range(3):
            effect = light.passed * (glare - light.print)
            change = self._along(band, error, effect, change)
            if turn < 2 and not light.has_glare:
                # How much more the veil lifts ink than paper tells how bright it is.
                terms = np.stack([change * effect, change * light.passed], axis=-1)[FITTED].reshape(-1, 2)
                weights = 1 / (self._spread + 0.2 * (error - change * effect) ** 2)[FITTED].ravel()
                rest = (error - change * effect)[FITTED].ravel()
                more, brighter = np.linalg.solve(
                    (terms.T * weights) @ terms + np.diag((3, 1e-4)), rest * weights @ terms
                )
                scale = clamp(1 + float(more), 0.3, 3)
                glare, change = clamp(glare + float(brighter) / scale, dimmest, max(dimmest, 400)), change * scale
        effect = light.passed * (glare - light.print)
        change += self._trimmed(band, error - change * effect, effect, 0.1 * np.abs(change) + steepness(change))
        return replace(light, clear=np.clip(light.clear * (1 - change), _LEAST_CLEAR, _MOST_CLEAR), glare=glare)

    def _along(self, band: Band, error: Array, effect: Array, change: Array | float = 0) -> Array:
        """The change along each line that explains most of it. `effect` is what a change of 1 does to a pixel."""
        weighted = effect / (self._spread + (error - change * effect) ** 2)
        sums = band.smoothed(cv2.merge([weighted * error, weighted * effect]), _LONG_PX)
        return np.asarray(sums[..., 0] / (sums[..., 1] + 0.02))

    def _trimmed(self, band: Band, error: Array, effect: Array, freedom: Array) -> Array:
        """A real band bends and fades, so it may change a little where there is one already."""
        weighted = effect / (self._spread + 0.3 * error * error)
        sums = band.smoothed(cv2.merge([weighted * error, weighted * effect]), _SHORT_PX)
        return np.asarray(sums[..., 0] / (sums[..., 1] + 0.2 / (freedom * freedom + 1e-6)))
