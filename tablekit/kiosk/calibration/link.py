from collections.abc import Callable

from tablekit.devices.camera import CameraBusy
from tablekit.engine.game import specs_of
from tablekit.kiosk.activities.activity import ActivityOwner
from tablekit.kiosk.calibration.calibrator import Calibrator, CameraTuned, Preview
from tablekit.kiosk.calibration.screen import Calibration, Tuning
from tablekit.table.frame import Array
from tablekit.vision.codes.reader import CardReader


class CalibrationLink:
    """Joins the calibration screen, on the loop's thread, to the calibrator, which runs on the camera's."""

    def __init__(self, kiosk: ActivityOwner, post: Callable[[Preview | CameraBusy | CameraTuned], None]) -> None:
        # Both exist only while that screen is open.
        self.calibrator: Calibrator | None = None
        self.picture: Array | None = None
        self._kiosk, self._post = kiosk, post

    def receive(self, news: Preview | CameraTuned) -> None:
        screen = self._screen
        if isinstance(news, CameraTuned):
            self._kiosk.change_settings("camera", news.settings)
            if screen:
                screen.tuning = news.outcome
        elif screen:
            screen.findings, self.picture = news.findings, news.bgr

    def step(self) -> None:
        if (screen := self._screen) is None:
            self.calibrator, self.picture = None, None
            return
        self.calibrator = self.calibrator or Calibrator(CardReader(specs_of(self._kiosk.games)), self._post)
        if screen.tuning is Tuning.ASKED:
            screen.tuning = Tuning.RUNNING
            self.calibrator.requests.put(self._kiosk.settings["camera"])

    @property
    def _screen(self) -> Calibration | None:
        return self._kiosk.activity if isinstance(self._kiosk.activity, Calibration) else None
