"""Tones from a computer's speaker."""

import numpy as np
import pygame

from tablekit.core.errors import KitError

_RATE_HZ = 22_050


class Speaker:
    def __init__(self) -> None:
        try:
            pygame.mixer.init(_RATE_HZ, -16, 1, buffer=256, allowedchanges=0)
        except (pygame.error, NotImplementedError) as error:
            raise KitError(f"There is no sound device ({error}).") from error

    def sound(self, hertz: int, seconds: float, volume: float) -> None:
        times = np.arange(round(seconds * _RATE_HZ)) / _RATE_HZ
        envelope = np.minimum(1, np.minimum(times / 0.004, (seconds - times) / 0.012)) * np.exp(-2.5 * times)
        wave = np.sin(2 * np.pi * hertz * times) + 0.3 * np.sin(4 * np.pi * hertz * times)
        pygame.mixer.Sound(buffer=(wave * envelope * volume * 14_000).astype(np.int16).tobytes()).play()

    def hush(self) -> None:
        """Each note is made to its length, and fades by itself."""

    def close(self) -> None:
        pygame.mixer.quit()
