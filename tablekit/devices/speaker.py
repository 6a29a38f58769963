"""The computer's sound output: tones, and recorded speech."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pygame

from tablekit.devices.sound_cards import SoundCard, best_card
from tablekit.errors import KitError
from tablekit.library_output import silenced

_RATE_HZ = 22_050


class Mixer:
    """SDL's one mixer, which tones and speech share. It moves to another card when a speaker comes or goes."""

    def __init__(self) -> None:
        self.chosen = ""  # the id of the card that the settings ask for
        self.card: SoundCard | None = None
        self.is_lost = False
        self._owners_device = os.environ.get("AUDIODEV")
        self._lock = threading.Lock()

    @contextmanager
    def opened(self) -> Iterator[None]:
        with self._lock:
            try:
                card = best_card(self.chosen)
                if self.is_lost or card != self.card or not pygame.mixer.get_init():
                    self._open(card)
                yield
            except (pygame.error, NotImplementedError) as error:
                self.is_lost = True
                raise KitError(f"No sound device can be used: {error}.") from error

    def stop_speech(self) -> None:
        with self._lock:
            if pygame.mixer.get_init():
                pygame.mixer.Channel(0).stop()

    def _open(self, card: SoundCard | None) -> None:
        self.card, self.is_lost = card, False
        # Only SDL's ALSA driver reads this. A desktop's sound server makes its own choice.
        os.environ["AUDIODEV"] = self._owners_device or (f"default:CARD={card.id}" if card else "default")
        with silenced():
            pygame.mixer.quit()
            pygame.mixer.init(_RATE_HZ, -16, 1, buffer=512, allowedchanges=0)
            pygame.mixer.set_reserved(1)


MIXER = Mixer()


class Speaker:
    """Plays the buzzer's notes on the computer's sound output."""

    def __init__(self) -> None:
        with MIXER.opened():
            pass

    def sound(self, hertz: int, seconds: float, volume: float) -> None:
        times = np.arange(round(seconds * _RATE_HZ)) / _RATE_HZ
        envelope = np.minimum(1, np.minimum(times / 0.004, (seconds - times) / 0.012)) * np.exp(-2.5 * times)
        wave = np.sin(2 * np.pi * hertz * times) + 0.3 * np.sin(4 * np.pi * hertz * times)
        with MIXER.opened():
            pygame.mixer.Sound(buffer=(wave * envelope * volume * 14_000).astype(np.int16).tobytes()).play()

    def hush(self) -> None:
        """Each note is made to its length, and fades by itself."""

    def close(self) -> None:
        """The mixer is shared with speech."""


class WavePlayer:
    """One line of speech at a time, on a channel that tones do not take."""

    def play(self, wav: bytes, volume: float) -> float:
        """Starts it, and returns its length in seconds."""
        with MIXER.opened():
            sound = pygame.mixer.Sound(file=io.BytesIO(wav))
            sound.set_volume(volume)
            pygame.mixer.Channel(0).play(sound)
            return sound.get_length()

    def stop(self) -> None:
        MIXER.stop_speech()
