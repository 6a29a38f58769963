import logging

from tablekit.devices.screen.display import Canvas, Display, Gesture, NoDisplayError
from tablekit.engine.option import Values
from tablekit.table.frame import Array
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Drawing, Rect

_RETRY_S = 5.0
_log = logging.getLogger(__name__)


class ReopeningDisplay:
    """A display that is opened again if it is lost. Meanwhile the game goes on by buttons and speech."""

    def __init__(self, units: tuple[int, int], window_px: tuple[int, int] | None, may_wait: bool) -> None:
        self._canvas = Canvas(units, language())
        self._window_px = window_px
        self._display = None if may_wait else Display(self._canvas, window_px)
        self._retry_s = 0.0
        self._has_complained = False

    def show(
        self, drawing: Drawing, background: str, picture: tuple[Array, Rect] | None, settings: Values, now_s: float
    ) -> None:
        if self._canvas.painter.language.code != settings["language"]:
            self._canvas = Canvas(self._canvas.units, language(str(settings["language"])))
        try:
            if self._display is None and now_s >= self._retry_s:
                self._retry_s = now_s + _RETRY_S
                self._display, self._has_complained = Display(self._canvas, self._window_px), False
            if self._display:
                self._display.show(self._canvas, drawing, background, picture, int(settings["rotation"]))
        except NoDisplayError as error:
            self._lose(error)

    def gestures(self, takes_text: bool) -> list[Gesture]:
        try:
            return self._display.gestures(takes_text) if self._display else []
        except NoDisplayError as error:
            self._lose(error)
            return []

    def close(self) -> None:
        if self._display:
            self._display.close()
        self._display = None

    def _lose(self, error: NoDisplayError) -> None:
        self.close()
        if not self._has_complained:
            self._has_complained = True
            _log.warning("%s", error)
