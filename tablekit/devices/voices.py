"""Programs that turn a sentence into a WAV file, offline."""

import io
import shutil
import subprocess
import wave
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tablekit.errors import KitError

_WORDS_PER_MINUTE = 165
_TIMEOUT_S = 10
_JTALK_DICTIONARY = Path("/var/lib/mecab/dic/open-jtalk/naist-jdic")
_JTALK_VOICES = Path("/usr/share/hts-voice")


class Voice(Protocol):
    """Turns a sentence into a WAV file."""

    def wav(self, text: str, speed: float) -> bytes:
        """`speed` is 1 for the voice's own pace. Raises KitError."""

    def close(self) -> None: ...


def _run(command: list[str], text: str) -> bytes:
    # The text goes in on standard input, where nothing in it can be taken for an option.
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TIMEOUT_S, check=True)
    except FileNotFoundError:
        raise KitError(f"{command[0]} is missing. Install it with: sudo apt install {command[0]}") from None
    except (subprocess.SubprocessError, OSError) as error:
        raise KitError(f"{command[0]} failed to speak.") from error
    return done.stdout


class Espeak:
    """The voice that every kit has."""

    def __init__(self, language: str = "en-gb") -> None:
        self._language = language

    @classmethod
    def for_language(cls, code: str) -> "Espeak | None":
        for name in (code.lower().replace("_", "-"), code.partition("_")[0]):
            with suppress(KitError):
                _run(["espeak-ng", "-q", "--stdin", "-v", name], "1")
                return cls(name)
        return None

    def wav(self, text: str, speed: float) -> bytes:
        # Double brackets would switch it to reading phoneme codes.
        command = f"espeak-ng --stdout --stdin -b 1 -v {self._language} -s {round(_WORDS_PER_MINUTE * speed)}".split()
        return _with_true_length(_run(command, text.replace("[", " ").replace("]", " ")))

    def close(self) -> None:
        """Each line is a process of its own."""


class OpenJTalk:
    """A Japanese voice, which is needed because espeak-ng cannot read kanji."""

    @staticmethod
    def model() -> Path | None:
        is_installed = shutil.which("open_jtalk") and _JTALK_DICTIONARY.is_dir()
        return next(iter(sorted(_JTALK_VOICES.glob("*/*.htsvoice"))), None) if is_installed else None

    def wav(self, text: str, speed: float) -> bytes:
        options = ["-x", str(_JTALK_DICTIONARY), "-m", str(self.model()), "-r", f"{speed:.2f}", "-ow", "/dev/stdout"]
        return _run(["open_jtalk", *options], text)

    def close(self) -> None:
        """Each line is a process of its own."""


def _with_true_length(streamed: bytes) -> bytes:
    """Corrects the header of a piped WAV. It claims two gigabytes, and SDL would allocate them."""
    mended = io.BytesIO()
    try:
        with wave.open(io.BytesIO(streamed)) as source, wave.open(mended, "wb") as copy:
            copy.setparams(source.getparams()._replace(nframes=0))
            copy.writeframes(source.readframes(len(streamed)))
    except (wave.Error, EOFError) as error:
        raise KitError("espeak-ng gave no sound.") from error
    return mended.getvalue()
