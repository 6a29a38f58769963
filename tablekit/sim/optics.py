"""Everything between the paper and the picture: where the camera hangs, the light, the lens and the sensor."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekit.geometry import ORIGIN, Point
from tablekit.sim.surfaces import clouds
from tablekit.table.frame import Array

HEIGHT_MM = 800
_NOISE_MARGIN_PX = 64


@dataclass(frozen=True)
class Optics:
    """Where a simulated camera hangs, and the faults of its lens and light."""

    size: tuple[int, int] = (2304, 1296)
    px_per_mm: float = 2.2  # in the middle of the picture
    surface: str = "wood"
    turn_deg: float = 0
    off_centre_mm: Point = ORIGIN
    tilt_deg: float = 0
    tilt_towards_deg: float = 90
    barrel: float = 0  # the share by which the picture's corners are pulled in
    blur_px: float = 0.8
    motion_px: float = 0
    noise: float = 2.5  # in grey levels
    jpeg_quality: int | None = None
    brightness: float = 1
    tint: tuple[float, float, float] = (1, 1, 1)  # BGR
    unevenness: float = 0.15
    shadow: float = 0  # the share of the light that hard-edged shadows take away
    glare: float = 0  # how near to white the brightest reflection lifts black ink
    flicker: float = 0  # the depth of the bands that a rolling shutter makes of mains light
    ink_spread_mm: float = 0
    is_mirrored: bool = False
    toner: float = 1  # the depth of black, as a share of a good print's
    sleeves: float = 0  # how near to white a streak of glare on each card's sleeve lifts black ink
    crop_px: Point = ORIGIN  # from the middle of the picture to the lens's axis

    @cached_property
    def table_to_picture(self) -> Array:
        """The homography from millimetres on the table to pixels, before the lens bends them."""
        axis = np.array(
            [math.cos(math.radians(self.tilt_towards_deg)), math.sin(math.radians(self.tilt_towards_deg)), 0]
        )
        tilt, _ = cv2.Rodrigues(axis * math.radians(self.tilt_deg))
        turn, _ = cv2.Rodrigues(np.array([0, 0, math.radians(self.turn_deg)]))
        pose = tilt @ turn
        pose[:, 2] = (*self.off_centre_mm, HEIGHT_MM)
        return np.asarray(self.lens @ pose)

    @cached_property
    def lens(self) -> Array:
        focal, (x, y) = self.px_per_mm * HEIGHT_MM, Point(*self.size).times(0.5).plus(self.crop_px)
        return np.array([[-focal if self.is_mirrored else focal, 0, x], [0, focal, y], [0, 0, 1]])

    def in_front(self, places_mm: Array) -> Array:
        """Pixels before the lens bends them. What lies behind a leaning camera is held in front of it, out of view."""
        mapped = np.hstack([places_mm, np.ones((len(places_mm), 1))]) @ self.table_to_picture.T
        return np.asarray(mapped[:, :2] / np.maximum(mapped[:, 2:], HEIGHT_MM / 20))

    def project(self, places_mm: Array) -> Array:
        """Where places on the table come to lie in the finished picture."""
        straight = transformed(places_mm, self.table_to_picture) - self._middle
        bent = straight
        for _ in range(20 if self.barrel else 0):
            bent = straight / self._stretch(bent)
        return np.asarray(bent + self._middle)

    def unbent(self, pixels: Array) -> Array:
        offsets = pixels - self._middle
        return np.asarray(offsets * self._stretch(offsets) + self._middle)

    @property
    def _middle(self) -> Array:
        return np.array(self.size, np.float32) / 2

    def _stretch(self, offsets: Array) -> Array:
        return np.asarray(1 + self.barrel * (offsets**2).sum(-1, keepdims=True) / (self._middle**2).sum())


def transformed(points: Array, homography: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(-1, 1, 2), homography)[:, 0])


class Sensor:
    """Takes pictures in one room's light."""

    def __init__(self, optics: Optics, random: np.random.Generator) -> None:
        self._optics = optics
        self._random = random
        width, height = optics.size
        light = (1 - optics.unevenness * clouds(optics.size, (4, 3), random)) * self._shadows()
        # Kept as bytes: a kiosk that runs the simulator has little memory to spare.
        self._light = cv2.merge([cv2.convertScaleAbs(light, alpha=255 * share) for share in optics.tint])
        self._glare = self._reflections() if optics.glare else None
        self._noise = np.empty((height + _NOISE_MARGIN_PX, width + _NOISE_MARGIN_PX), np.uint8)
        self._noise[:] = np.clip(random.standard_normal(self._noise.shape, np.float32) * optics.noise + 128.5, 0, 255)
        self._smear = smear_kernel(optics.motion_px, random.uniform(0, 180)) if optics.motion_px else None
        self._bend = None
        if optics.barrel:
            pixels = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
            self._bend = optics.unbent(pixels).astype(np.float32)

    def expose(self, scene: Array, dimmed: float = 1, noise_gain: float = 1) -> Array:
        optics = self._optics
        width, height = optics.size
        picture = scene
        if self._bend is not None:
            picture = cv2.remap(picture, self._bend, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
        picture = cv2.multiply(picture, self._light, scale=optics.brightness * dimmed / 255)
        if self._glare is not None:
            picture = cv2.add(picture, cv2.multiply(cv2.bitwise_not(picture), self._glare, scale=1 / 255))
        if optics.flicker:
            wave = np.sin(np.arange(height) * 2 * np.pi * 3.3 / height + self._random.uniform(0, 7))
            picture = (picture * (1 - optics.flicker * (wave + 1) / 2).astype(np.float32)[:, None, None]).astype(
                np.uint8
            )
        if optics.blur_px:
            picture = cv2.GaussianBlur(picture, (0, 0), optics.blur_px)
        if self._smear is not None:
            picture = cv2.filter2D(picture, -1, self._smear)
        x, y = self._random.integers(0, _NOISE_MARGIN_PX, 2)
        noise = cv2.cvtColor(self._noise[y : y + height, x : x + width], cv2.COLOR_GRAY2BGR)
        picture = cv2.addWeighted(picture, 1, noise, noise_gain, -128 * noise_gain)
        if optics.jpeg_quality:
            _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, optics.jpeg_quality])
            picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        return picture

    def _shadows(self) -> Array | float:
        optics = self._optics
        if not optics.shadow:
            return 1
        shade = np.zeros(optics.size[::-1], np.float32)
        for _ in range(6):
            ends = (self._random.random((2, 2)) * optics.size).astype(int).tolist()
            cv2.line(shade, ends[0], ends[1], (optics.shadow,), int(self._random.uniform(25, 110) * optics.px_per_mm))
        return np.asarray(1 - cv2.GaussianBlur(shade, (0, 0), optics.px_per_mm))

    def _reflections(self) -> Array:
        optics = self._optics
        xs, ys = (np.arange(n, dtype=np.float32) for n in optics.size)
        veil = np.zeros(optics.size[::-1], np.float32)
        for _ in range(10):
            x, y = self._random.random(2) * optics.size
            wide, tall = self._random.uniform(15, 80, 2) * optics.px_per_mm
            veil = np.maximum(
                veil, np.outer(np.exp(-(((ys - y) / tall) ** 2) / 2), np.exp(-(((xs - x) / wide) ** 2) / 2))
            )
        return cv2.cvtColor(cv2.convertScaleAbs(veil, alpha=255 * optics.glare), cv2.COLOR_GRAY2BGR)


def smear_kernel(length_px: float, angle_deg: float) -> Array:
    reach = math.ceil(length_px / 2) + 1
    along = np.linspace(-length_px / 2, length_px / 2, 64)
    edges = np.arange(-reach - 0.5, reach + 1)
    angle = math.radians(angle_deg)
    kernel, _, _ = np.histogram2d(along * math.sin(angle), along * math.cos(angle), (edges, edges))
    return np.asarray(kernel / kernel.sum(), np.float32)
