"""The real loop on a Pi rig with mock pins, a given camera, and SDL's dummy screen and speaker."""

import os
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame
from gpiozero.pins.mock import MockFactory, MockPWMPin

from tablekit.cli.rig_options import loop_of
from tablekit.installed import GAMES
from tablekit.runtime.loop import Loop
from tablekit.runtime.rigs import pi_rig
from tablekit.runtime.session import Session
from tablekit.storage.files import Home
from tablekit.storage.pin import Pin


@dataclass
class BenchKit:
    session: Session
    loop: Loop
    pins: MockFactory

    def pin(self, name):
        return self.pins.pin(self.session.kiosk.settings["pins"][name])


@contextmanager
def bench_kit(open_camera, pin_class=MockPWMPin, **rig_changes):
    """With a 1920 x 1080 screen, speech on, and the web pages served on the loopback address."""
    pygame.display.get_desktop_sizes = lambda: [(1920, 1080)]
    with TemporaryDirectory() as folder:
        home, pins = Home(Path(folder)), MockFactory(pin_class=pin_class)
        Pin(home.pin).set("2468")
        home.settings.write_text('[web]\naddress = "127.0.0.1"\nport = 0\n')
        with closing(Session(list(GAMES.values()), home, 1)) as session:
            rig = pi_rig(session.kiosk.settings["pins"], lambda: pins)
            with closing(
                loop_of(
                    session,
                    replace(rig, open_camera=lambda settings: open_camera(), window_px=(1920, 1080), **rig_changes),
                )
            ) as loop:
                yield BenchKit(session, loop, pins)


def usage():
    """Megabytes in memory, open files, and threads."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1024, len(list(Path("/proc/self/fd").iterdir())), int(status["Threads"])
