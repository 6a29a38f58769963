from collections.abc import Sequence

from tablekit.table.card import CardSpec
from tablekit.table.frame import FRAMES_PER_S, Frame
from tablekit.table.table import Table
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.learned.finder import Finder
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Tracker
from tablekit.vision.tracking.view import View
from tablekit.vision.tracking.worker import Worker

_OTHER_CAMERA_S = 2.0  # a picture of a new size that cannot be matched for this long is of something else


class Watcher:
    """The whole vision path: frames go in, and a steady table comes out."""

    def __init__(self, specs: Sequence[CardSpec], finder: Finder | None = None, is_live: bool = False) -> None:
        """If it `is_live`, no frame waits for the worker."""
        self.finder = finder  # of a learned deck, whose cards are read too. It may be changed between frames
        self._deck_name = finder.name if finder else None
        self._reader = CardReader(specs)
        self._tracker, self._worker = Tracker(), Worker(is_live)
        self._view: View | None = None

    @property
    def interval_s(self) -> float:
        """How long after the last frame the next is wanted. Any other interval works too."""
        return self._view.rate.interval_s if self._view else 1 / FRAMES_PER_S

    def watch(self, frame: Frame) -> Table:
        self._worker.collect()
        view, size_px = self._view, (frame.luma.shape[1], frame.luma.shape[0])
        if not view or (
            view.size_px != size_px and (not self._tracker.tracks or frame.at_s - view.found_s > _OTHER_CAMERA_S)
        ):
            self._tracker.forget(lambda sighting: True)
            view = View(self._reader, frame, self._tracker, TableMap(size_px), self._worker)
        # A deck that has only learned another face has the same cards on the table.
        if (name := self.finder.name if self.finder else None) != self._deck_name:
            self._deck_name = name
            self._tracker.forget(lambda sighting: sighting.is_learned)
        view.cards.use(self.finder)
        table = view.watch(frame)
        self._view = view.where_the_camera_rests()
        return table
