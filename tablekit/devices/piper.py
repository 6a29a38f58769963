"""Piper, a natural voice: installing it, and speaking with it."""

import hashlib
import json
import select
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tablekit.errors import KitError

DEFAULT_VOICE = "en_US-ljspeech-medium"
_REQUIREMENT = "piper-tts>=1.3,<2"
_WORKER = Path(__file__).with_name("piper_worker.py")
_MOST_CACHED_LINES = 3000
_TIMEOUT_S = 30


def install(folder: Path, name: str) -> None:
    """The voice in use is replaced only once the new one is whole."""
    if sys.platform == "win32":
        raise KitError("The Piper voices do not work on Windows. Install eSpeak NG for speech.")
    python, incoming = str(folder / "venv/bin/python"), folder / "incoming"
    steps = {
        "make a venv": [sys.executable, "-m", "venv", str(folder / "venv")],
        "install Piper": [python, "-m", "pip", "install", "-q", "--disable-pip-version-check", _REQUIREMENT],
        f"download the voice {name}": [python, "-m", "piper.download_voices", name, "--download-dir", str(incoming)],
    }
    shutil.rmtree(incoming, ignore_errors=True)
    try:
        incoming.mkdir(parents=True)
    except OSError as error:
        raise KitError(f"Cannot write in {folder}: {error.strerror}.") from None
    for purpose, command in steps.items():
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise KitError(f"Could not {purpose}: {(done.stderr.strip().splitlines() or ['no reason given'])[-1]}")
    shutil.rmtree(folder / "model", ignore_errors=True)
    incoming.rename(folder / "model")


def model_in(folder: Path) -> Path | None:
    return next(iter(folder.glob("model/*.onnx")), None)


class Piper:
    """A voice that runs in its own process and venv, since its numpy would break picamera2."""

    def __init__(self, folder: Path, model: Path) -> None:
        self._cache = model.parent / "lines"
        self._command = [str(folder / "venv/bin/python"), "-I", str(_WORKER), str(model)]
        self._worker: subprocess.Popen[str] | None = None

    def start(self) -> subprocess.Popen[str]:
        """Loading the model takes seconds, so it is begun before the first line is wanted."""
        if self._worker is None or self._worker.poll() is not None:
            pipe = subprocess.PIPE
            self._worker = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
            )
        return self._worker

    def wav(self, text: str, speed: float) -> bytes:
        path = self._cache / f"{hashlib.sha256(f'{speed} {text}'.encode()).hexdigest()[:32]}.wav"
        try:
            if not path.exists():
                self._make(text, speed, path)
            path.touch()
            return path.read_bytes()
        except OSError as error:
            self.close()
            raise KitError("The Piper voice has stopped. Fetch it again with `tablekit voice`.") from error

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.kill()
            with suppress(OSError):
                worker.communicate()

    def _make(self, text: str, speed: float, path: Path) -> None:
        self._cache.mkdir(exist_ok=True)
        worker = self.start()
        assert worker.stdin and worker.stdout
        print(json.dumps({"text": text, "speed": speed, "path": str(path)}), file=worker.stdin, flush=True)
        if not select.select([worker.stdout], [], [], _TIMEOUT_S)[0] or not worker.stdout.readline():
            raise TimeoutError
        if len(lines := list(self._cache.iterdir())) > _MOST_CACHED_LINES:
            for stale in sorted(lines, key=lambda line: line.stat().st_mtime)[: _MOST_CACHED_LINES // 10]:
                stale.unlink()
