"""The one loop: takes what the threads have posted, steps the station, and draws."""

import queue
import time
from contextlib import ExitStack

from tablekit.app.eye import Blinded, Eye, Seen
from tablekit.app.panel import Panel
from tablekit.app.rigs import Rig
from tablekit.app.setup import specs_of
from tablekit.app.station import Station
from tablekit.core.buttons import Button, Press
from tablekit.core.errors import KitError
from tablekit.core.event import Cue, Event
from tablekit.core.message import msg
from tablekit.core.page import Page
from tablekit.devices.tunes import TunePlayer
from tablekit.kiosk.pages import page_of
from tablekit.screen.display import Canvas, Display, Key, Pointer
from tablekit.vision.watcher import Watcher
from tablekit.words.language import language

_POLL_S = 0.02
_MOVING_FRAME_S, _STILL_FRAME_S = 1 / 30, 0.2


class Loop:
    """With `waits_for_camera`, a camera missing at the start is named on screen, as one lost later always is."""

    def __init__(self, station: Station, rig: Rig, waits_for_camera: bool = False) -> None:
        self.is_running = True
        self._station = station
        self._rig = rig
        self._inbox: queue.SimpleQueue[Press | Seen | Blinded | Exception] = queue.SimpleQueue()
        self._page = Page(())
        self._draw_s = 0.0
        self._touched: Button | None = None
        with ExitStack() as opened:
            watcher = Watcher(specs_of(station.kiosk.games))
            self._eye = Eye(rig.open_camera, watcher, self._inbox.put, None if waits_for_camera else rig.open_camera())
            opened.callback(self._eye.close)
            self._display = Display(Canvas(rig.surround.units, language()), rig.window_px)
            opened.callback(self._display.close)
            self.tunes = self._open_sound(opened)
            self._panel = Panel(lambda: self._sound(Cue.PRESS), self._inbox.put)
            opened.callback(self._panel.close)
            self._buttons = rig.open_buttons(self._panel.change) if rig.open_buttons else None
            if self._buttons:
                opened.callback(self._buttons.close)
            self._opened = opened.pop_all()
        station.listeners.append(self._hear)
        self._eye.on_frame = station.add_frame
        self._eye.start()

    def step(self) -> None:
        station = self._station
        for news in self._posted():
            if isinstance(news, Exception):
                station.notify("sound", msg("No sound: {cause}", cause=str(news)), time.monotonic())
            else:
                station.receive(news, time.monotonic())
                self._draw_s = 0 if isinstance(news, Press) else self._draw_s
        now_s = time.monotonic()
        self._take_gestures(now_s)
        for press in self._rig.surround.follow(station.kiosk, now_s):
            self._inbox.put(press)
        stuck = self._panel.stuck
        station.report("buttons", msg("Button {name} is stuck down.", name=stuck[0].value) if stuck else None)
        station.tick(now_s)
        if now_s >= self._draw_s:
            self._draw(now_s)

    def close(self) -> None:
        self._opened.close()

    def _open_sound(self, opened: ExitStack) -> TunePlayer | None:
        try:
            tunes = TunePlayer(self._rig.open_sounder(), self._inbox.put)
        except KitError as error:
            self._inbox.put(error)
            return None
        opened.callback(tunes.close)
        return tunes

    def _posted(self) -> list[Press | Seen | Blinded | Exception]:
        try:
            posted = [self._inbox.get(timeout=_POLL_S)]
        except queue.Empty:
            return []
        return posted + [self._inbox.get() for _ in range(self._inbox.qsize())]

    def _hear(self, event: Event) -> None:
        self._draw_s = 0
        if event.cue:
            self._sound(event.cue)

    def _sound(self, cue: Cue) -> None:
        if self.tunes:
            table = self._station.kiosk.settings["table"]
            self.tunes.volume = 0 if table["quiet"] else int(table["volume"]) / 100
            self.tunes.play(cue)

    def _take_gestures(self, now_s: float) -> None:
        for gesture in self._display.gestures():
            self._draw_s = 0
            if isinstance(gesture, Key):
                self._panel.change(Press(gesture.button), gesture.is_down)
            elif not isinstance(gesture, Pointer):
                self.is_running = False
            elif pointer := self._rig.surround.on_page(gesture, now_s):
                self._touch(pointer, now_s)

    def _touch(self, pointer: Pointer, now_s: float) -> None:
        target = self._page.target_at(pointer.at) if pointer.is_down else None
        if pointer.is_down is not None and self._touched:
            self._panel.change(Press(self._touched), False)
            self._touched = None
        if isinstance(target, Button):
            self._touched = target
            self._panel.change(Press(target), True)
        elif target is not None:
            self._sound(Cue.PRESS)
            self._station.kiosk.pick(target, now_s)

    def _draw(self, now_s: float) -> None:
        name = self._rig.name
        self._page = page_of(
            self._station.kiosk, msg("RECORDING · {rig}", rig=name) if self._station.record_in else name, now_s
        )
        self._display.show(self._rig.surround.around(self._page))
        if self._buttons:
            self._buttons.light(self._page.live_buttons)
        self._draw_s = now_s + (
            _MOVING_FRAME_S if self._page.moving or self._rig.surround.is_moving else _STILL_FRAME_S
        )
