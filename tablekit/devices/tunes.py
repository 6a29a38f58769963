"""What each cue sounds like, and the thread that plays it so that nothing waits for a note."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from tablekit.engine.event import Cue

# Hertz (0 for a rest) and seconds. All lie within the 220 to 880 Hz of a passive buzzer's default range, and all
# differ in rhythm too, for a buzzer with one pitch.
Tune = tuple[tuple[int, float], ...]
TUNES: dict[Cue, Tune] = {
    Cue.PRESS: ((784, 0.025),),
    Cue.LAID: ((523, 0.06),),
    Cue.LOCKED: ((392, 0.09), (523, 0.09), (659, 0.2)),
    Cue.GOOD: ((659, 0.07), (880, 0.14)),
    Cue.PAIR: ((659, 0.06), (784, 0.06), (880, 0.06), (784, 0.06), (880, 0.16)),
    # A thread that snaps: a crack, a silence, and the only glide that falls.
    Cue.OUT: ((880, 0.03), (0, 0.09), *((round(740 * 0.917**step), 0.022) for step in range(14)), (220, 0.32)),
    Cue.DRUM_ROLL: ((0, 0.15), *((262, 0.035), (0, 0.035)) * 10, (0, 0.15)),
    Cue.WARNING: ((440, 0.1), (0, 0.06), (440, 0.1)),
    Cue.WON: ((392, 0.12), (523, 0.12), (659, 0.12), (784, 0.24), (659, 0.12), (784, 0.45)),
    Cue.LOST: ((392, 0.25), (349, 0.25), (330, 0.25), (262, 0.5)),
    Cue.PERFECT: ((0, 0.2), (659, 0.08), (784, 0.08), (880, 0.08), (0, 0.06), (880, 0.3)),
    Cue.LONG_ROW: ((0, 0.2), *((hertz, 0.07) for hertz in (392, 440, 494, 523, 587, 659, 740, 784)), (880, 0.55)),
    Cue.MISSED_BY_ONE: ((0, 0.2), (784, 0.07), (831, 0.07), (784, 0.07), (831, 0.07), (0, 0.15), (415, 0.4)),
    Cue.TURN: ((523, 0.07), (659, 0.07)),
    Cue.HOURGLASS_STARTS: ((330, 0.08), (440, 0.08), (587, 0.08), (784, 0.25)),
    Cue.HOURGLASS_HALF: ((587, 0.22), (0, 0.1), (587, 0.22)),
    Cue.HOURGLASS_TICK: ((880, 0.04),),
    Cue.HOURGLASS_ENDS: ((220, 0.9),),
}
_MOST_WAITING = 4


class Sounder(Protocol):
    """Anything that can sound a note: a buzzer, or a speaker."""

    def sound(self, hertz: int, seconds: float, volume: float) -> None:
        """Starts a note and returns."""

    def hush(self) -> None: ...

    def close(self) -> None: ...


class TunePlayer:
    """Plays tunes in turn, on its own thread. A press's click breaks in, so that it is never late."""

    def __init__(self, sounder: Sounder, on_failure: Callable[[Exception], None]) -> None:
        self.volume = 1.0
        self._sounder = sounder
        self._on_failure = on_failure
        self._waiting: queue.Queue[Cue | None] = queue.Queue()
        self._clicked = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tunes", daemon=True)
        self._thread.start()

    def play(self, cue: Cue) -> None:
        if not self.volume:
            return
        if cue is Cue.PRESS:
            self._clicked.set()
        # When many cards are turned at once, the newest sounds matter most.
        with suppress(queue.Empty):
            if self._waiting.qsize() >= _MOST_WAITING:
                self._waiting.get_nowait()
                self._waiting.task_done()
        self._waiting.put(cue)

    def wait(self) -> None:
        """Until all that was asked for has been played."""
        self._waiting.join()

    def close(self) -> None:
        self.volume = 0
        self._waiting.put(None)
        self._thread.join(2)
        self._sounder.close()

    def _run(self) -> None:
        while (cue := self._waiting.get()) is not None:
            try:
                self._click_if_due()
                for hertz, seconds in () if cue is Cue.PRESS or not self.volume else TUNES[cue]:
                    self._note(hertz, seconds, self._clicked)
                    self._click_if_due()
            except Exception as error:
                self._on_failure(error)
            finally:
                self._waiting.task_done()

    def _click_if_due(self) -> None:
        if self._clicked.is_set():
            self._clicked.clear()
            self._note(*TUNES[Cue.PRESS][0], threading.Event())

    def _note(self, hertz: int, seconds: float, cut_short: threading.Event) -> None:
        try:
            if hertz:
                self._sounder.sound(hertz, seconds, self.volume)
            cut_short.wait(seconds)
        finally:
            self._sounder.hush()
