import time
from collections.abc import Callable
from pathlib import Path

from tablekit.devices.piper import Piper, model_in
from tablekit.devices.speaker import MIXER, WavePlayer
from tablekit.devices.speech import Speech, Utterance
from tablekit.devices.tunes import Sounder, TunePlayer
from tablekit.devices.voices import Espeak, OpenJTalk, Voice
from tablekit.engine.event import REPEAT, Cue, Event
from tablekit.engine.option import Values
from tablekit.errors import KitError
from tablekit.ui.catalogues import language

_REOPEN_S = 30.0


class Announcer:
    """Gives each event its tune and its spoken line, as the table's settings have them."""

    def __init__(
        self,
        settings: Values,
        open_sounder: Callable[[], Sounder],
        voice_folder: Path,
        on_failure: Callable[[Exception], None],
    ) -> None:
        self.tunes: TunePlayer | None = None
        self.follow(settings)
        self._open_sounder = open_sounder
        self._on_failure = on_failure
        self._tried_s: float | None = None
        self._speech = Speech(WavePlayer(), on_failure)
        self._voices: dict[str, list[Voice]] = {"en": [Espeak()]}
        self._voices["ja"] = [OpenJTalk()] if OpenJTalk.model() else []
        if model := model_in(voice_folder):
            piper = Piper(voice_folder, model)
            self._voices["en"].insert(0, piper)
            try:
                piper.start()
            except OSError as error:
                on_failure(error)
        self._open_tunes()

    def follow(self, settings: Values) -> None:
        self._settings, MIXER.chosen = settings, str(settings["sound_card"])

    def click(self) -> None:
        """Safe to call from any thread."""
        self._speech.hush()
        self._sound(Cue.PRESS)

    def hear(self, event: Event) -> None:
        settings = self._settings
        if event.cue:
            self._open_tunes()
            self._sound(event.cue)
        if event.words and (event.name == REPEAT or (settings["speech"] and not settings["quiet"])):
            if (code := str(settings["language"])) not in self._voices:
                self._voices[code] = [voice] if (voice := Espeak.for_language(code)) else []
            # Where no voice can read the table's language, English is better than silence.
            code = code if self._voices[code] else "en"
            subject = f"laid {event.fields.get('team')}" if event.name == "laid" else None
            speed, volume = int(settings["speech_rate"]) / 100, int(settings["volume"]) / 100
            self._speech.say(
                Utterance(language(code).say(event.words), self._voices[code], time.monotonic(), subject, speed, volume)
            )

    def close(self) -> None:
        self._speech.close()
        for voice in (voice for voices in self._voices.values() for voice in voices):
            voice.close()
        if self.tunes:
            self.tunes.close()

    def _sound(self, cue: Cue) -> None:
        if self.tunes:
            self.tunes.volume = 0 if self._settings["quiet"] else int(self._settings["volume"]) / 100
            self.tunes.play(cue)

    def _open_tunes(self) -> None:
        if self.tunes or (self._tried_s is not None and time.monotonic() - self._tried_s < _REOPEN_S):
            return
        is_first_try, self._tried_s = self._tried_s is None, time.monotonic()
        try:
            self.tunes = TunePlayer(self._open_sounder(), self._on_failure)
        except KitError as error:
            if is_first_try:
                self._on_failure(error)
