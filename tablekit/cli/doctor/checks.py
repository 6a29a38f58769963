"""Checks each part of a kit, and says how to mend what fails."""

import atexit
import importlib
import logging
import os
import secrets
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING

from tablekit.engine.option import Settings
from tablekit.errors import KitError
from tablekit.storage.files import Home
from tablekit.ui import catalogues
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words, sentences

if TYPE_CHECKING:
    from tablekit.engine.game import Game
    from tablekit.runtime.rigs import Rig

_LIBRARIES = {
    "numpy": "python3-numpy",
    "cv2": "python3-opencv",
    "pygame": "python3-pygame",
    "pyzbar.pyzbar": "libzbar0",
}
_LEAST_FREE_MB = 100
CAMERA_LIMIT_S = 45.0
_UNDER_VOLTAGE, _THROTTLED = 0x10001, 0xE000E


class Status(StrEnum):
    """How a check came out."""

    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    """One line of the doctor's report."""

    check: str
    status: Status
    detail: str
    fix: str | None = None


def attempt(check: str, probe: Callable[[], str], fix: str, otherwise: Status = Status.FAILED) -> Finding:
    try:
        return Finding(check, Status.OK, probe())
    except (KitError, OSError) as error:
        return Finding(check, otherwise, str(error), fix)


def _within_limit(probe: Callable[[], str]) -> str:
    """A camera's driver can hang for ever, and on an installed kit the table is stopped until the doctor ends."""
    answer: Future[str] = Future()

    def run() -> None:
        try:
            answer.set_result(probe())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if not wait([answer], CAMERA_LIMIT_S).done:
        # picamera2 closes its cameras as Python exits, which would hang too. This runs before that.
        atexit.register(os._exit, KitError.exit_status)
        raise KitError(f"The camera's driver has not answered for {CAMERA_LIMIT_S:g} s.")
    return answer.result()


def libraries() -> Finding:
    for module, package in _LIBRARIES.items():
        try:
            importlib.import_module(module)
        except (ImportError, OSError, ValueError) as error:
            return Finding(
                "libraries", Status.FAILED, f"{module} cannot be loaded: {error}", f"sudo apt install {package}"
            )
    versions = (f"{name} {importlib.import_module(name).__version__}" for name in ("numpy", "cv2", "pygame"))
    return Finding("libraries", Status.OK, ", ".join((*versions, "zbar")))


def devices(rig: "Rig", settings: Settings, is_pi: bool) -> Iterator[Finding]:
    from tablekit.devices.screen import display
    from tablekit.devices.sound_cards import sound_cards
    from tablekit.devices.speaker import MIXER, WavePlayer
    from tablekit.devices.voices import Espeak
    from tablekit.ui.fonts import font_with

    def camera() -> str:
        with closing(rig.camera(settings["camera"])) as opened:
            height, width = opened.read().grey.shape
        return f"{width} x {height} pixels"

    def pins() -> str:
        assert rig.open_buttons
        down = []
        with closing(rig.open_buttons(lambda contact, is_down: down.append(contact.button.value))):
            if down:
                raise KitError(f"Button {down[0]} reads as held down.")
        return "every button is up"

    def buzzer() -> str:
        rig.open_sounder().close()
        return "its pin is free"

    def sound() -> str:
        MIXER.chosen = str(settings["table"]["sound_card"])
        wav = Espeak().wav("This is the table's voice.", 1)
        time.sleep(WavePlayer().play(wav, int(settings["table"]["volume"]) / 100))
        cards = ", ".join(f"{card.id} ({card.kind})" for card in sound_cards())
        if MIXER.chosen and MIXER.chosen.lower() != (MIXER.card.id.lower() if MIXER.card else ""):
            raise KitError(f'There is no sound card called "{MIXER.chosen}". There are: {cards or "none"}.')
        return f"spoke on {MIXER.card.id}; the cards are {cards}" if MIXER.card else "spoke on the default device"

    def font() -> str:
        if not font_with("あ").has("あ"):
            raise KitError("There is no Japanese font.")
        return "English and Japanese"

    stop = "If the kiosk is running, it holds this: sudo systemctl stop tablekit."
    if rig.has_stream:
        fix = "Start the camera's app, and copy its address again. Try that address in a web browser."
    elif is_pi:
        fix = f"Switch off, and reseat both ends of the ribbon cable. {stop}"
    else:
        fix = "Plug in a webcam, and close any program that uses it."
    if rig.open_camera:
        yield attempt("camera", partial(_within_limit, camera), fix)
    else:
        yield Finding("camera", Status.SKIPPED, "Cards are typed on this rig.")
    if is_pi:
        yield attempt(
            "pins", pins, f"Compare the wiring with [pins] in settings.toml, and add the user to the group gpio. {stop}"
        )
        yield attempt("buzzer", buzzer, f"Check `buzzer` under [pins] in settings.toml. {stop}")
    else:
        yield Finding("pins", Status.SKIPPED, "Keys stand in for buttons on this rig.")
        yield Finding("buzzer", Status.SKIPPED, "The speaker stands in for it on this rig.")
    yield attempt(
        "display",
        display.connect,
        "Connect a screen before switching on. On a Pi, add the user to the groups video, render and input.",
    )
    yield attempt(
        "sound", sound, "Connect a USB or HDMI speaker, and check `sound_card` in settings.toml.", Status.WARNING
    )
    yield attempt(
        "speech",
        lambda: f"espeak-ng made {len(Espeak().wav('Ready', 1))} bytes",
        "sudo apt install espeak-ng",
        Status.WARNING,
    )
    yield attempt("fonts", font, "Install the kit again.", Status.WARNING)


def files(home: Home, games: Sequence["Game"]) -> Iterator[Finding]:
    from tablekit.runtime.settings_sections import settings_file
    from tablekit.storage.history import open_history
    from tablekit.topics.packs import PackFolder

    def storage() -> str:
        home.folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home.folder).close()
        if (free_mb := shutil.disk_usage(home.folder).free // 10**6) < _LEAST_FREE_MB:
            raise KitError(f"Only {free_mb} MB is free in {home.folder}.")
        with open_history(home.history) as history:
            return f"{home.folder}, {free_mb} MB free, {sum(row['played'] for row in history.statistics())} games"

    def settings() -> str:
        packs = PackFolder(home).packs()
        file = settings_file(home, games)
        faults = (file.load()[1], file.unknown(), *(pack.fault for pack in packs), *catalogues.faults())
        if fault := next(filter(None, faults), None):
            raise KitError(fault)
        topics = {topic for pack in packs for topic in pack.topics}
        return f"{home.settings}, and {len(topics)} topics from packs"

    yield attempt("storage", storage, "Free some space, or set TABLEKIT_HOME to a folder that this user can write.")
    yield attempt(
        "settings", settings, "Mend that line. Until then the kit does without it, or uses the last good file."
    )


def games_loaded(games: Sequence["Game"], failures: Sequence[Words]) -> Finding:
    if not failures:
        return Finding("games", Status.OK, ", ".join(game.id for game in games))
    fix = "Upgrade it with pip, or uninstall it. Its settings and its games in the history are kept."
    return Finding("games", Status.WARNING, ENGLISH.say(sentences(*failures)), fix)


def broker(url: str, home: Home) -> Finding:
    """It signs in and publishes nothing, so a table that is running is not disturbed."""
    if not (url or home.membership.exists()):
        return Finding("broker", Status.SKIPPED, "This kit has joined no café, and one kit alone needs no broker.")
    from tablekit.floor.protocol.connection import KEEP_ALIVE_S, Connection
    from tablekit.floor.table_side.membership import joined_broker
    from tablekit.runtime.broker_url import broker_at

    def sign_in() -> str:
        address = (not url and joined_broker(home)) or broker_at(url)
        with closing(Connection(address, f"tablekit-doctor-{secrets.token_hex(4)}")) as connection:
            connection.start()
            give_up_s = time.monotonic() + KEEP_ALIVE_S + 5
            while not connection.is_connected:
                if connection.fault or time.monotonic() > give_up_s:
                    raise KitError(connection.fault or f"No broker answers at {address.address}.")
                time.sleep(0.02)
        return f"signed in at {address.address}"

    # The finding names the fault, so the connection need not log it too.
    logging.getLogger(Connection.__module__).addHandler(logging.NullHandler())
    return attempt(
        "broker", sign_in, "Check that the floor or the broker is running, and any `url` under [mqtt] in settings.toml."
    )


def power() -> Finding:
    if not shutil.which("vcgencmd"):
        return Finding("power", Status.SKIPPED, "Only a Pi, with vcgencmd, reports its power.")
    try:
        answer = subprocess.run(
            ["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5, check=True
        ).stdout
        flags = int(answer.partition("=")[2], 16)
    except (subprocess.SubprocessError, OSError, ValueError):
        return Finding("power", Status.WARNING, "vcgencmd gave no answer.", "Add the user to the group video.")
    if flags & _UNDER_VOLTAGE:
        return Finding(
            "power",
            Status.FAILED,
            "The voltage has dropped too low.",
            "Use the official supply: 3 A for a Pi 4, 5 A for a Pi 5.",
        )
    if flags & _THROTTLED:
        return Finding(
            "power", Status.WARNING, "The Pi has slowed down to keep cool.", "Fit a heat sink, or open the case."
        )
    return Finding("power", Status.OK, "no low voltage and no throttling since it was switched on")
