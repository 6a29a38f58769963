import io
import queue
import sys
import threading
import time
import wave
from contextlib import closing

import pytest

from tablekit.devices.piper import Piper
from tablekit.devices.speaker import WavePlayer
from tablekit.devices.speech import STALE_S, Speech, Utterance
from tablekit.devices.voices import Espeak
from tablekit.errors import KitError


class Mouth:
    """A voice and a player in one. It stays in its first line until let go."""

    def __init__(self):
        self.heard, self.go, self.failures = queue.SimpleQueue(), threading.Event(), []
        self.speech = Speech(self, self.failures.append)

    def wav(self, text, speed):
        return text

    def play(self, wav, volume):
        self.heard.put(wav)
        self.go.wait(10)
        return 0

    def stop(self):
        pass

    def say(self, text, age_s=0, subject=None, first=()):
        self.speech.say(Utterance(text, [*first, self], time.monotonic() - age_s, subject))

    def rest(self):
        self.say("end")
        self.go.set()
        return list(iter(lambda: self.heard.get(timeout=10), "end"))


@pytest.fixture
def mouth():
    mouth = Mouth()
    with closing(mouth.speech):
        mouth.say("busy")
        mouth.heard.get(timeout=10)
        yield mouth


def test_lines_wait_their_turn_but_stale_and_superseded_ones_are_dropped(mouth):
    mouth.say("long ago", age_s=STALE_S + 1)
    mouth.say("1 laid", subject="laid")
    mouth.say("2 laid", subject="laid")
    mouth.say("Out! 40 is below 56.")
    assert mouth.rest() == ["2 laid", "Out!", "40 is below 56."]


def test_a_press_hushes_what_is_waiting(mouth):
    mouth.say("a long menu")
    mouth.speech.hush()
    assert mouth.rest() == []


def test_a_broken_voice_is_reported_once_and_the_next_takes_over(mouth, tmp_path):
    broken = Piper(tmp_path, tmp_path / "gone.onnx")
    for text in ("one", "two"):
        mouth.say(text, first=[broken])
    assert (mouth.rest(), len(mouth.failures)) == (["one", "two"], 1)


def seconds(wav):
    with wave.open(io.BytesIO(wav)) as file:
        return file.getnframes() / file.getframerate()


def test_espeak_speaks_at_the_rate_asked_and_takes_options_for_words():
    slow, fast = (Espeak().wav("--help [[ forty is below fifty-six", speed) for speed in (0.8, 1.6))
    assert 6 > seconds(slow) > 1.5 * seconds(fast) > 1
    assert WavePlayer().play(fast, 1) == pytest.approx(seconds(fast), abs=0.01)


def test_a_missing_espeak_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(KitError, match="apt install espeak-ng"):
        Espeak().wav("hello", 1)


FAKE_PIPER = """
from types import SimpleNamespace as SynthesisConfig
class PiperVoice:
    config = SynthesisConfig(sample_rate=1000)
    load = classmethod(lambda cls, path: cls())
    def synthesize(self, text, config):
        yield SynthesisConfig(audio_int16_bytes=bytes(round(2000 * len(text) * config.length_scale)))
"""


def test_piper_runs_in_its_own_process_and_its_lines_are_cached(tmp_path):
    (tmp_path / "piper.py").write_text(FAKE_PIPER)
    python = tmp_path / "venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nshift\nPYTHONPATH="{tmp_path}" exec "{sys.executable}" -P "$@"\n')
    python.chmod(0o755)
    with closing(Piper(tmp_path, tmp_path / "voice.onnx")) as voice:
        assert seconds(voice.wav("four", 2)) == 2
    python.unlink()
    assert seconds(Piper(tmp_path, tmp_path / "voice.onnx").wav("four", 2)) == 2
