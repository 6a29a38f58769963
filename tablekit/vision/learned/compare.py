"""Takes the light out of a patch that is in line with a look, and finds where the two still differ."""

import cmath
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from tablekit.geometry import clamp
from tablekit.table.frame import Array
from tablekit.vision.learned import covers
from tablekit.vision.learned.comparison import LEAST_EVIDENCE, Comparison
from tablekit.vision.learned.light import FITTED, FLARE, SLOW, Light, even_light, noise_of
from tablekit.vision.learned.look import Look
from tablekit.vision.learned.patch import FROM_HUES, TO_HUES, brightness_of
from tablekit.vision.learned.uneven_light import shadow_only, uneven_lights

# How far brightness and hue may be out: anywhere, and more for each unit of the print's own edge or hue, and of noise.
_ALLOWED, _ALLOWED_AT_EDGES = 0.12, 0.2
_ALLOWED_HUE, _ALLOWED_IN_COLOUR = 0.055, 0.25
_ALLOWED_NOISE = np.array((3, 2, 2), np.float32)
_EXPLAINED, _BESIDE_A_CRYSTAL = LEAST_EVIDENCE / 2, 2 * LEAST_EVIDENCE
_MOST_TINTS = np.array([[0.15], [0.1]])  # of a shadow, for its depth, and of glare
_COLOURED_LIGHT = 0.25
_SATURATIONS, _MOST_HUE_TURN_RAD = (0.6, 1.7), 0.15
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def compare(
    colour: Array, look: Look, hue_slack: float = 1, known: Light | None = None, with_bands: bool = True
) -> Comparison:
    """A coloured lamp, hard shadows and glare take longer to fit, so they are tried only while a difference is left.

    The shadows and glare that are `known` from another fit to this patch save a search.
    """
    best, cast = in_even_light(colour, look, hue_slack), np.ones(3, np.float32)
    if best.excess.max() > 1 and np.ptp(white := _white_of(colour, look)) > _COLOURED_LIGHT:
        balanced = in_even_light(colour / white, look, hue_slack)
        if balanced.misfit < best.misfit:
            best, colour, cast = balanced, colour / white, white
    brightness = brightness_of(colour)
    lights = uneven_lights(brightness, look, best.light, known) if with_bands else shadow_only(brightness, look)
    while not is_explained(best, colour) and (light := next(lights, None)):
        best = min(best, in_light(colour, look, hue_slack, light), key=lambda each: each.against)
    return best if cast.min() == 1 else replace(best, white=best.white * cast)


def is_explained(comparison: Comparison, colour: Array) -> bool:
    """Whether nothing differs but a crystal."""
    if comparison.evidence(np.True_) < _EXPLAINED:
        return True
    crystal = covers.crystal(comparison, colour)
    return bool(crystal.any()) and comparison.evidence(~crystal) < _BESIDE_A_CRYSTAL


def in_even_light(colour: Array, look: Look, hue_slack: float) -> Comparison:
    return in_light(colour, look, hue_slack, even_light(brightness_of(colour), look))


def _white_of(colour: Array, look: Look) -> Array:
    ratios = (np.array(cv2.mean(colour)[:3]) + 1) / (np.array(cv2.mean(look.colour)[:3]) + 1)
    return np.asarray(ratios / ratios.mean(), np.float32)


def in_light(colour: Array, look: Look, hue_slack: float, light: Light) -> Comparison:
    brightness, (chroma, allowed) = brightness_of(colour), _parts(look)
    error = brightness - light.lit
    # Where the patch is more blurred than the look, or less, its hues are too.
    chroma = cv2.addWeighted(chroma, 1 - light.blur, cv2.GaussianBlur(chroma, (0, 0), 2), light.blur, 0)
    white, hues = _hue_difference(colour, brightness, chroma, light)
    grain = noise_of(error)
    noise = (grain + light.doubt / 3) / light.strength
    allowed = (allowed + noise[..., None] * _ALLOWED_NOISE) * np.array((1, hue_slack, hue_slack), np.float32)
    return Comparison(np.dstack([error / light.strength, hues]), allowed, noise, grain, white, light)


def _hue_difference(colour: Array, brightness: Array, chroma: Array, light: Light) -> tuple[Array, Array]:
    """Only the colour of the light and the camera's way with colours are fitted, so one ink cannot pass for another."""
    strength, weights = light.strength, light.weights(brightness)
    expected = _as_complex(chroma) * strength
    seen, level = _as_complex(_softened(cv2.transform(colour, TO_HUES))), _softened(brightness) + FLARE
    few_seen, few_expected, few_light = (each[FITTED].ravel() for each in (seen, expected, level))
    # A coloured light tints in proportion to brightness.
    tinting = weights * few_light / (weights @ few_light**2 + 1e-3)
    own = few_expected - few_light * (tinting @ few_expected)
    change = complex((np.vdot(own * weights, few_seen) + 1) / (np.vdot(own * weights, own) + 1))
    turn_rad = clamp(cmath.phase(change), -_MOST_HUE_TURN_RAD, _MOST_HUE_TURN_RAD)
    saturation = clamp((change * cmath.rect(1, -turn_rad)).real, *_SATURATIONS)
    change = cmath.rect(saturation, turn_rad)
    tint = complex(tinting @ (few_seen - change * few_expected))
    white = np.maximum(1 + FROM_HUES @ (tint.real, tint.imag), 0.2).astype(np.float32)
    balanced = _softened(cv2.transform(colour, TO_HUES / white)) / strength[..., None]
    hues = balanced - cv2.transform(chroma, np.array([(change.real, -change.imag), (change.imag, change.real)]))
    # A shadow and glare have tints of their own, and a screen or a lamp nearby may tint one end of the card.
    depth = cv2.log(light.shade)
    terms = np.dstack([(depth - depth.max()) * level / strength, light.veil / strength, SLOW[..., :3]])
    few, wanted = terms[FITTED].reshape(-1, 5), hues[FITTED].reshape(-1, 2)
    weighted = few.T * (weights * (light.passed[FITTED].ravel() / light.passed.mean()) ** 2)
    normal, pull = weighted @ few + np.diag([5, 5, 1e-3, 1e-3, 1e-3]), weighted @ wanted
    tints = np.clip(np.linalg.solve(normal, pull)[:2], -_MOST_TINTS, _MOST_TINTS)
    fit = np.vstack([tints, np.linalg.solve(normal[2:, 2:], pull[2:] - normal[2:, :2] @ tints)])
    return white, hues - terms @ fit.astype(np.float32)


def _as_complex(hues: Array) -> Array:
    return hues.view(np.complex64)[..., 0]


def _softened(values: Array) -> Array:
    """Cameras and JPEG keep colour less sharply than brightness."""
    return cv2.GaussianBlur(values, (5, 5), 1.1)


@lru_cache(maxsize=32)
def _parts(look: Look) -> tuple[Array, Array]:
    """Its hues, and how far its brightness and hues may be out."""
    chroma = _softened(cv2.transform(look.colour, TO_HUES)) / max(look.contrast, 1.0)
    # Measured from the paper's own hue, which is mostly that of the light.
    coloured = cv2.dilate(np.linalg.norm(chroma - np.median(chroma[FITTED], axis=(0, 1)), axis=2), _NEIGHBOURS)
    for_hue = _ALLOWED_HUE + _ALLOWED_IN_COLOUR * coloured
    return chroma, np.dstack([_ALLOWED + _ALLOWED_AT_EDGES * look.edges, for_hue, for_hue])
