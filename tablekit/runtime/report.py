"""A report for the kit's makers: one ZIP of the doctor's findings, the versions, the log and the settings."""

import importlib.metadata
import io
import os
import platform
import re
import shlex
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import tomlkit

import tablekit
from tablekit.engine.game import Game
from tablekit.errors import BadInputError, KitError
from tablekit.runtime.log_file import read_log
from tablekit.runtime.settings_sections import sections_for, settings_file
from tablekit.storage.decks import deck_path
from tablekit.storage.files import Home, cause_of, read_bytes
from tablekit.ui.message import msg

_MOST_RECORDING_BYTES = 500_000_000
_DOCTOR_LIMIT_S = 120
# What a line of the log may hold: an address's login, its query, and the key to a recap.
_SECRETS = re.compile(r"(?<=://)\S+(?=@)|(?<=\w\?)\S+|(?<=/recap/)\S+")


def make_report(
    home: Home, games: Sequence[Game], faults: Sequence[str] | None = None, recording: Sequence[Path] = ()
) -> bytes:
    """`faults` are those of a kit that is running. It holds the devices, so they stand in for the doctor's checks."""
    buffer = io.BytesIO()
    try:
        texts = {
            "doctor.txt": _doctor(home, is_running=faults is not None) + "".join(f"{each}\n" for each in faults or ()),
            "versions.txt": _versions(),
            "log.txt": read_log(home),
            "settings.toml": _settings(home, games),
        }
    except OSError as error:
        raise KitError(msg("The report could not be made: {cause}.", cause=cause_of(error))) from error
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, _without_secrets(text, home))
        for path in recording:
            archive.writestr(f"recording/{path.name}", read_bytes(path, _MOST_RECORDING_BYTES), zipfile.ZIP_STORED)
    return buffer.getvalue()


def files_of_recording(video: Path, home: Home) -> list[Path]:
    """All that `replay` needs: the video, its presses, its command, and any deck that the command names."""
    if not video.is_file():
        raise BadInputError(f"There is no file {video}. Name a video that `tablekit run --record` made.")
    command = video.with_suffix(".txt")
    try:
        words = shlex.split(read_bytes(command, 10_000).decode()) if command.exists() else []
    except ValueError:
        words = []
    decks = (deck_path(home, name) for option, name in pairwise(words) if option == "--deck")
    return [path for path in dict.fromkeys((video, video.with_suffix(".csv"), command, *decks)) if path.exists()]


def _doctor(home: Home, is_running: bool) -> str:
    """In a process of its own, so that a library which crashes or hangs is one more finding."""
    command = [sys.executable, "-m", "tablekit", "doctor", *["--skip-devices"] * is_running]
    environment = os.environ | {"TABLEKIT_HOME": str(home.folder), "PYTHONIOENCODING": "utf-8"}
    try:
        ran = subprocess.run(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=_DOCTOR_LIMIT_S
        )
    except subprocess.TimeoutExpired as error:
        return f"{(error.stdout or b'').decode(errors='replace')}It had not ended after {_DOCTOR_LIMIT_S} s.\n"
    return f"{ran.stdout.decode(errors='replace')}It ended with status {ran.returncode}.\n"


def _versions() -> str:
    packages = sorted({f"{each.name} {each.version}" for each in importlib.metadata.distributions()}, key=str.lower)
    lines = [f"tablekit {tablekit.__version__}", f"Python {platform.python_version()}", platform.platform()]
    if (model := Path("/proc/device-tree/model")).exists():
        lines.append(model.read_text().rstrip("\0"))
    return "\n".join([*lines, "", *packages, ""])


def _settings(home: Home, games: Sequence[Game]) -> str:
    """The values in force, and not the file, whose comments and unknown keys may hold anything."""
    values, _ = settings_file(home, games).load()
    return tomlkit.dumps(
        {
            name: {
                each.key: each.mask(str(values[name][each.key])) if each.mask else values[name][each.key]
                for each in options
            }
            for name, options in sections_for(games).items()
        }
    )


def _without_secrets(text: str, home: Home) -> str:
    """A folder's path often holds its owner's name."""
    text = text.replace(f"{home.folder}", "(data folder)").replace(f"{Path.home()}{os.sep}", f"~{os.sep}")
    return _SECRETS.sub("...", text)
