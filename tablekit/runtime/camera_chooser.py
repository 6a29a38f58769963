import threading
from collections.abc import Callable
from dataclasses import dataclass

from tablekit.devices.camera import FoundCamera
from tablekit.devices.camera_source import PHONE, CameraSource, PhoneSource, StreamAddress
from tablekit.kiosk.camera_list import CameraList, OfferedCamera
from tablekit.kiosk.flow.camera_menu import CAMERA_MENU
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.runtime.rigs import Rig
from tablekit.ui.message import msg


@dataclass(frozen=True)
class CamerasFound:
    """The end of a search for cameras."""

    cameras: tuple[FoundCamera, ...]


class CameraChooser:
    """Fills the kiosk's list of cameras, on a thread of its own since each takes a while to try."""

    def __init__(self, kiosk: Kiosk, rig: Rig, post: Callable[[CamerasFound], None]) -> None:
        self._kiosk, self._find, self._post = kiosk, rig.find_cameras, post
        self._list = CameraList()
        self._in_use: CameraSource = int(kiosk.settings["camera"]["index"]) if rig.source is None else rig.source
        # No search finds a stream or a device's path, so the one that was given stays on offer.
        self._given = [] if isinstance(self._in_use, int | PhoneSource) else [self._in_use]
        self._sources: list[CameraSource] = []
        self._is_searching = False
        kiosk.cameras = self._list if rig.find_cameras else None

    def step(self) -> CameraSource | None:
        """The camera to switch to, if another has just been chosen."""
        if self._list.is_looking and not self._is_searching:
            self._is_searching = True
            is_held = isinstance(self._in_use, int) and "camera" not in self._kiosk.troubles
            threading.Thread(target=self._search, args=(self._in_use if is_held else None,), daemon=True).start()
        chosen, self._list.chosen = self._list.chosen, None
        if chosen is None or self._sources[chosen] == self._in_use:
            return None
        self._in_use = self._sources[chosen]
        if isinstance(self._in_use, int):
            self._kiosk.change_settings("camera", {"index": self._in_use})
        if self._in_use == PHONE or self._kiosk.settings["camera"]["use"] == "phone":
            self._kiosk.change_settings("camera", {"use": "phone" if self._in_use == PHONE else "own"})
        return self._in_use

    def receive(self, found: CamerasFound) -> None:
        self._sources = [*self._given, *(camera.index for camera in found.cameras), PHONE]
        phone = OfferedCamera(msg("A phone"), msg("It needs no app"), self._in_use == PHONE)
        self._list.offered = (*map(self._offer_given, self._given), *map(self._offer_found, found.cameras), phone)
        self._list.is_looking = self._is_searching = False
        if (menu := self._kiosk.menu) and menu.menu.id == CAMERA_MENU:
            self._kiosk.say(menu.spoken(with_title=True))

    def _search(self, in_use: int | None) -> None:
        assert self._find
        found: list[FoundCamera] = []
        try:
            found += self._find(in_use)
        finally:
            self._post(CamerasFound(tuple(found)))

    def _offer_given(self, source: CameraSource) -> OfferedCamera:
        label = msg("Camera stream") if isinstance(source, StreamAddress) else msg("Camera")
        return OfferedCamera(label, str(source), source == self._in_use)

    def _offer_found(self, camera: FoundCamera) -> OfferedCamera:
        label = msg("Camera {number}", number=camera.index)
        return OfferedCamera(label, camera.description or None, camera.index == self._in_use)
