import queue
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from tablekit.devices.camera import LONGEST_LOOK_S, CameraBusy, CameraLost
from tablekit.devices.camera_source import PHONE, CameraSource
from tablekit.devices.screen.display import Key, Pointer, Quit, SoundLost
from tablekit.devices.speaker import MIXER
from tablekit.engine.event import Event
from tablekit.engine.game import specs_of
from tablekit.kiosk.calibration.calibrator import CameraTuned, Preview
from tablekit.kiosk.calibration.link import CalibrationLink
from tablekit.kiosk.learning.box_link import BoxLink, BoxSeen
from tablekit.kiosk.learning.link import BatchLearned, LearningLink
from tablekit.kiosk.pages.compose import page_of
from tablekit.runtime.announcer import Announcer
from tablekit.runtime.camera_chooser import CameraChooser, CamerasFound
from tablekit.runtime.link import Link
from tablekit.runtime.reopening_display import ReopeningDisplay
from tablekit.runtime.rigs import Rig
from tablekit.runtime.session import Session
from tablekit.runtime.threads.button_thread import ButtonThread
from tablekit.runtime.threads.camera_thread import CameraOrders, CameraThread
from tablekit.runtime.watchdog import Watchdog
from tablekit.table.table import Table
from tablekit.ui.buttons import Button, Digit, Press
from tablekit.ui.message import msg
from tablekit.ui.page import Page

_POLL_S, _RESTING_POLL_S = 0.03, 0.06  # for keys and touches. All else wakes the loop at once
_MOVING_FRAME_S, _STILL_FRAME_S, _RESTING_FRAME_S = 1 / 30, 0.2, 1.0
_RESTS_AFTER_S, _RESTING_STEP_S = 2.0, 0.3
News = (
    Press
    | Digit
    | Table
    | CameraBusy
    | CameraLost
    | CamerasFound
    | Preview
    | CameraTuned
    | BatchLearned
    | BoxSeen
    | Exception
)


class Loop:
    """The main loop: takes what the threads have posted, steps the session, and draws.

    It rests while nothing changes and no timer runs, and then does all of that less often.
    An unattended kit cannot be quit, and waits for a camera or a display that is missing at the start.
    """

    def __init__(
        self, session: Session, rig: Rig, links: Sequence[Callable[[Session], Link]] = (), is_unattended: bool = False
    ) -> None:
        self.is_running = True
        self._session, self._kiosk = session, session.kiosk
        self._rig = rig
        self._is_unattended = is_unattended
        self._inbox: queue.SimpleQueue[News] = queue.SimpleQueue()
        self._page = Page(())
        self._table = Table()
        self._draw_s = self._stepped_s = 0.0
        self._last_activity_s = time.monotonic()
        self._touched: Button | None = None
        self._watchdog = Watchdog()
        post, settings = self._inbox.put, self._kiosk.settings
        with ExitStack() as opened:
            self._camera_thread = self._new_camera_thread() if rig.open_camera else None
            opened.callback(self._close_camera)
            if self._camera_thread and not is_unattended:
                self._camera_thread.open()
            window_px = None if is_unattended else rig.window_px
            self._display = opened.enter_context(closing(ReopeningDisplay(rig.window.units, window_px, is_unattended)))
            self.announcer = Announcer(settings["table"], rig.open_sounder, session.home.voice, post)
            opened.callback(self.announcer.close)
            self._button_thread = opened.enter_context(closing(ButtonThread(self.announcer.click, post)))
            self._buttons = rig.open_buttons(self._button_thread.change) if rig.open_buttons else None
            if self._buttons:
                opened.callback(self._buttons.close)
            self.links = [opened.enter_context(closing(link(session))) for link in links]
            self._opened = opened.pop_all()
        self._calibration = CalibrationLink(session.kiosk, post)
        self._learning = LearningLink(session.kiosk, session.home, post)
        self._box = BoxLink(session.kiosk, session.home, post)
        self._chooser = CameraChooser(session.kiosk, rig, post)
        self._kiosk.context.has_camera = self._camera_thread is not None
        session.listeners.append(self._hear)
        if self._camera_thread:
            self._camera_thread.start()

    def step(self) -> None:
        posted = self._posted()
        for news in posted:
            self._receive(news, time.monotonic())
        now_s = time.monotonic()
        self._take_gestures(now_s)
        if any(link.awaits_the_loop for link in self.links):
            self._draw_s = 0
        if posted or now_s >= min(self._draw_s, self._stepped_s + _RESTING_STEP_S) or not self._is_resting:
            self._step_the_parts(now_s)

    def close(self) -> None:
        self._opened.close()

    @property
    def _is_resting(self) -> bool:
        play = self._kiosk.play
        return self._stepped_s - self._last_activity_s > _RESTS_AFTER_S and not (play and play.referee.is_timed)

    def _step_the_parts(self, now_s: float) -> None:
        self._stepped_s = now_s
        for press in self._rig.window.follow(self._kiosk, now_s):
            self._inbox.put(press)
        stuck = self._button_thread.stuck
        self._session.health.report(
            "buttons", msg("Button {name} is stuck down.", name=stuck[0].value) if stuck else None
        )
        if (source := self._chooser.step()) is not None:
            self._switch_camera(source)
        self._calibration.step()
        self._learning.step()
        self._box.step()
        self._session.tick(now_s)
        self._publish()
        if now_s >= self._draw_s:
            self._draw(now_s)
        if self._camera_thread and now_s > self._camera_thread.due_s:
            self._watchdog.give_up("The camera's driver has hung, and only a restart can free it.")
        self._watchdog.feed(now_s)

    def _new_camera_thread(self) -> CameraThread:
        self._session.has_stream = self._rig.has_stream
        self._session.phone = self._rig.phone if self._rig.source == PHONE else None
        orders = CameraOrders(self._kiosk.settings["camera"])
        return CameraThread(self._rig.camera, specs_of(self._kiosk.games), orders, self._inbox.put)

    def _close_camera(self) -> None:
        if self._camera_thread:
            self._camera_thread.close()

    def _switch_camera(self, source: CameraSource) -> None:
        """The thread is replaced too, since all that it knows of the table was seen from elsewhere."""
        self._close_camera()
        self._rig = replace(self._rig, source=source)
        self._camera_thread = self._new_camera_thread()
        self._camera_thread.start()
        self._inbox.put(CameraBusy(LONGEST_LOOK_S))

    def _publish(self) -> None:
        """Other threads never read the kiosk. They get values that cannot change."""
        settings, recording, calibrator = self._kiosk.settings, self._session.recording, self._calibration.calibrator
        self.announcer.follow(settings["table"])
        listeners = (*(link.add_frame for link in self.links), self._learning.add_frame, self._box.add_frame)
        listeners += (recording.offer_frame,) if recording else ()
        calibrate = calibrator.look if calibrator else None
        if calibrator:
            calibrator.finder = self._session.decks.finder
        if self._camera_thread:
            self._camera_thread.orders = CameraOrders(
                settings["camera"], listeners, calibrate, self._session.decks.finder
            )

    def _posted(self) -> list[News]:
        try:
            posted = [self._inbox.get(timeout=_RESTING_POLL_S if self._is_resting else _POLL_S)]
        except queue.Empty:
            return []
        return posted + [self._inbox.get() for _ in range(self._inbox.qsize())]

    def _receive(self, news: News, now_s: float) -> None:
        if isinstance(news, Exception):
            self._session.lose_sound(news, now_s)
        elif isinstance(news, Preview | CameraTuned):
            self._calibration.receive(news)
        elif isinstance(news, BatchLearned):
            self._learning.receive(news)
        elif isinstance(news, BoxSeen):
            news.screen.finish(news.guesses, news.fault)
        elif isinstance(news, CamerasFound):
            self._chooser.receive(news)
        else:
            self._session.receive(news, now_s)
        if isinstance(news, Press | Digit | Preview):
            self._draw_s = 0
        if isinstance(news, Table):
            before, self._table = self._table, news
            if replace(before, at_s=news.at_s) == news:
                return
        self._draw_s = 0 if self._is_resting else self._draw_s
        self._last_activity_s = now_s

    def _hear(self, event: Event) -> None:
        self._publish()  # so that a change of language is announced in the new one
        self.announcer.hear(event)
        self._draw_s = 0

    def _take_gestures(self, now_s: float) -> None:
        menu = None if self._kiosk.activity else self._kiosk.menu
        for gesture in self._display.gestures(takes_text=bool(menu and menu.menu.type)):
            self._draw_s = 0
            if isinstance(gesture, Key):
                self._button_thread.change(Press(gesture.button, is_vertical=gesture.is_vertical), gesture.is_down)
            elif isinstance(gesture, Digit):
                self._button_thread.type(gesture)
            elif isinstance(gesture, SoundLost):
                MIXER.is_lost = True
            elif isinstance(gesture, Quit):
                self.is_running = self.is_running and self._is_unattended
            elif pointer := self._rig.window.on_page(gesture, now_s):
                self._touch(pointer, now_s)

    def _touch(self, pointer: Pointer, now_s: float) -> None:
        target = self._page.target_at(pointer.at) if pointer.is_down else None
        if pointer.is_down is not None and self._touched:
            self._button_thread.change(Press(self._touched), False)
            self._touched = None
        if isinstance(target, Button):
            self._touched = target
            self._button_thread.change(Press(target), True)
        elif isinstance(target, Digit):
            self._button_thread.type(target)
        elif target is not None:
            self.announcer.click()
            self._session.pick(target, now_s)

    def _draw(self, now_s: float) -> None:
        name, window = self._rig.label, self._rig.window
        if self._kiosk.staff_call.since_s is not None and self._kiosk.staff_call.is_connected:
            name = msg("Staff called · {rig}", rig=name)
        page = page_of(self._kiosk, msg("RECORDING · {rig}", rig=name) if self._session.record_in else name, now_s)
        preview = next(
            (each.picture for each in (self._learning, self._box, self._calibration) if each.picture is not None), None
        )
        picture = (preview, window.in_window(page.viewport)) if page.viewport and preview is not None else None
        self._display.show(window.around(page), page.background, picture, self._kiosk.settings["table"], now_s)
        if self._buttons:
            self._buttons.light(page.live_buttons)
        for link in self.links:
            link.step(page, now_s)
        if not self._draw_s or page != self._page:
            self._last_activity_s = now_s
        self._page, still_s = page, _RESTING_FRAME_S if self._is_resting else _STILL_FRAME_S
        self._draw_s = now_s + (_MOVING_FRAME_S if page.moving or window.is_moving else still_s)
