"""Keeps a game as a video and its presses, with the command that replays them."""

import itertools
import shlex
import tempfile
import threading
from pathlib import Path

from tablekit.engine.game import Game
from tablekit.engine.option import Values, defaults
from tablekit.errors import BadInputError, KitError
from tablekit.storage.files import cannot_write, cause_of
from tablekit.storage.presses import HEADER, press_line
from tablekit.table.frame import Frame
from tablekit.ui.buttons import Input
from tablekit.ui.message import msg


def prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            pass
    except OSError as error:
        raise BadInputError(
            msg("Cannot record in {folder}: {cause}.", folder=str(folder), cause=cause_of(error))
        ) from None


class Recording:
    """One game's video and presses. Frames come from the camera's thread, and presses from the loop's."""

    def __init__(self, folder: Path, game: Game, values: Values, began_s: float, deck: str = "") -> None:
        # Imported here, so that a kit which records nothing does not hold the encoders in memory.
        from tablekit.devices.video_writer import VideoFile

        prepare_folder(folder)
        stems = (folder / f"{game.id}-{count}" for count in itertools.count(1))
        stem = next(stem for stem in stems if not any(stem.with_suffix(end).exists() for end in (".mp4", ".csv")))
        self.video, self.presses = stem.with_suffix(".mp4"), stem.with_suffix(".csv")
        self.failure: KitError | None = None
        self._began_s = began_s
        self._file: VideoFile | None = VideoFile(self.video, began_s)
        self._lock = threading.Lock()
        self.presses.write_text(HEADER)
        self._options = ["--game", game.id, *_options(game, values), *(("--deck", deck) if deck else ())]
        stem.with_suffix(".txt").write_text(self.command(Path()) + "\n")

    def command(self, folder: Path) -> str:
        files = (str(folder / self.video.name), "--presses", str(folder / self.presses.name))
        return shlex.join(["tablekit", "replay", *files, *self._options])

    def add_frame(self, frame: Frame) -> None:
        with self._lock:
            if self._file:
                self._file.add(frame)

    def offer_frame(self, frame: Frame) -> None:
        """For the camera's thread, which must go on even if the video cannot."""
        try:
            self.add_frame(frame)
        except KitError as error:
            self.failure = error
            self.close()

    def add_press(self, press: Input, at_s: float) -> None:
        try:
            with self.presses.open("a", encoding="utf-8") as file:
                file.write(press_line(at_s - self._began_s, press))
        except OSError as error:
            self.failure = KitError(cannot_write(self.presses, error))

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file = None


def _options(game: Game, values: Values) -> list[str]:
    usual = defaults(game.house_rules.options) | defaults(game.table_options)
    options = []
    for key, value in game.recorded_values(values).items():
        if key in ("cards", "players"):
            options += [f"--{key}", str(value)]
        elif value != usual.get(key):
            options += ["--set", f"{key}={str(value).lower()}"]
    return options
