from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from tablekit.core.table.frame import Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.motion import OUTLINE_BITS, Motion, Window
from tablekit.vision.tracking.tracker import IN_PLACE_MM, Fate, Track, apart_mm

_FOOTPRINT_MARGIN_MM = 5
_SMALLEST_ARM_MM2 = 900
_ARM_POINT_SPACING_MM = 18
_SMALLEST_BUNCH_MM2 = 300  # a card that is half covered leaves about 400, once its edges are trimmed
_PRINTED_SHARE, _BUNCH_POINT_EVERY = 0.2, 7
_SETTLE_S = 0.25
_KNOCK_MM = 25
# How long something must lie quite still before it is taken for part of the table.
_SPECK_S, _OBJECT_S, _ARM_S = 1.0, 2.5, 20.0
_OBJECT_ON_CARD_S, _ARM_ON_CARD_S = 30.0, 120.0
_LIKENESS = 0.6
_UNSEEN_BANDS = 0.015  # a third of the tolerance
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_TOLERANCE = (6 + 0.045 * np.arange(256)).astype(np.uint8)


class Background:
    """Remembers the bare table, to find arms and to tell a hidden card from one that has gone."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._bare = motion.colour()
        # The previous background. An arm that rests for long is learnt as table, and this undoes that when it leaves.
        self._older = self._bare.copy()
        self._seen = self._bare.copy()
        self._looks: dict[int, tuple[Sighting, Array, Array]] = {}
        self._footprints: dict[Sighting, Array] = {}
        self._buried: list[tuple[float, Array]] = []  # cards lately dropped, whose edges may show under others
        self.strange = np.zeros_like(motion.grey)  # neither the table nor a card that is in view
        self._not_table = np.zeros_like(motion.grey)
        self._outlines: list[Array] = []  # of each thing that is not table
        self.arms = np.zeros_like(motion.grey)  # the hands that reach in from the edge of the view
        self.bunches_px = np.zeros((0, 2))  # points on cards that lie too close together to read
        self._now_s = 0.0
        self._px_per_mm = 1.0
        self._knock: tuple[float, Array] | None = None  # when, and where hands were then
        self.is_settled = True

    def remember(self, track: Track) -> None:
        """Keeps the look of a card that was just read."""
        window, inside = self._inside(track.sighting)
        self._looks[track.key] = (track.sighting, inside, self._motion.pattern[window][inside].astype(np.float32))

    def knocked(self, now_s: float) -> None:
        """The whole picture has jumped. Once it rests, the table is learnt again wherever no arm is."""
        reach = np.ones((2 * round(_KNOCK_MM / self._cell_mm) + 1,) * 2, np.uint8)
        self._knock = (now_s, self._knock[1] if self._knock else cv2.dilate(self._not_table, reach))

    def move(self, change: Array) -> None:
        """Carries the memory along with a knock: `change` is the 2 x 3 map from old pixels to new."""
        in_cells = np.hstack([change[:, :2], change[:, 2:] / self._motion.cell_px])
        self._bare = cv2.warpAffine(self._bare, in_cells, self._bare.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        self._older = self._bare.copy()

    def update(self, tracks: Sequence[Track], px_per_mm: float, now_s: float) -> None:
        self._now_s, self._px_per_mm = now_s, px_per_mm
        self._looks = {track.key: self._looks[track.key] for track in tracks if track.key in self._looks}
        footprints = {track.sighting: self._motion.outline_of(track.sighting, _FOOTPRINT_MARGIN_MM) for track in tracks}
        self._buried = [pair for pair in self._buried if now_s - pair[0] < _OBJECT_S]
        self._buried += [(now_s, outline) for seen, outline in self._footprints.items() if seen not in footprints]
        self._footprints = footprints
        self._seen = self._in_the_old_light()
        if self._knock and now_s - self._knock[0] >= _SETTLE_S:
            rested = ~self._motion.moved_since(self._knock[0] + _SETTLE_S / 2)
            self._absorb(cv2.subtract(rested, cv2.max(self._knock[1], self._mask(list(self._footprints)))))
            self._knock = None
        strange = _unlike(self._seen, self._bare)
        in_view = self._mask([track.sighting for track in tracks if not track.is_lost])
        x, y, wide, tall = cv2.boundingRect(strange)
        if wide:
            window = np.s_[max(0, y - 1) : y + tall + 1, max(0, x - 1) : x + wide + 1]
            returned = cv2.subtract(strange[window], _unlike(self._seen[window], self._older[window]))
            if cv2.countNonZero(returned):
                cv2.copyTo(self._older[window], cv2.erode(returned, _NEIGHBOURS), self._bare[window])
                strange[window] -= returned
        self.strange = cv2.subtract(strange, in_view)
        self._not_table, self.arms = np.zeros_like(strange), np.zeros_like(strange)
        self._outlines, self.bunches_px = [], np.zeros((0, 2))
        self.is_settled = not cv2.countNonZero(self.strange) and not self._knock
        if not self.is_settled:
            self._sort_out(self._mask([track.sighting for track in tracks if track.is_lost]))

    def fate(self, track: Track) -> Fate:
        """What has become of a card whose code can no longer be read where it lay."""
        window, footprint = self._inside(track.sighting)
        if not footprint.any():
            return Fate.GONE
        strange_share = np.count_nonzero(self.strange[window][footprint]) / np.count_nonzero(footprint)
        is_alike = self._likeness(track) > _LIKENESS
        if self._now_s - self._motion.moved_s[window][footprint].max() < _SETTLE_S:
            return Fate.GONE if strange_share < 0.04 and not is_alike else Fate.HIDDEN
        is_touched = bool(self._not_table[window][footprint].any())
        if is_alike:
            return Fate.HIDDEN if is_touched else Fate.IN_PLACE
        if strange_share < 0.12:
            return Fate.GONE
        if is_touched:
            return Fate.HIDDEN
        # Neither the card nor an arm: an older card of a pile, or table that was never seen bare.
        self._absorb(self._mask([track.sighting]))
        return Fate.GONE

    def arms_px(self) -> list[tuple[Array, Array | None]]:
        """Points spread over each arm, and where it enters the picture. Arms that touch are parted between entries."""
        step, cell_px = max(1, round(_ARM_POINT_SPACING_MM / self._cell_mm)), self._motion.cell_px
        arms: list[tuple[Array, Array | None]] = []
        border = _border(*self._not_table.shape)
        for outline in self._outlines:
            blob = np.zeros_like(self._not_table)
            cv2.drawContours(blob, [outline], 0, (255,), cv2.FILLED)
            cv2.bitwise_and(blob, self._not_table, blob)
            sampled = cv2.findNonZero(blob[step // 2 :: step, step // 2 :: step])
            if sampled is None:
                continue
            points = (sampled.reshape(-1, 2) * step + (step // 2 + 0.5)) * cell_px
            entries = (np.array(_middles(border[blob[border[:, 1], border[:, 0]] > 0], 2 * step)) + 0.5) * cell_px
            if len(entries) < 2:
                arms.append((points, entries[0] if len(entries) else None))
                continue
            nearest = np.linalg.norm(points[:, None] - entries, axis=2).argmin(1)
            arms += ((points[nearest == index], entry) for index, entry in enumerate(entries))
        return [arm for arm in arms if len(arm[0])]

    @property
    def _cell_mm(self) -> float:
        return self._motion.cell_px / self._px_per_mm

    def _sort_out(self, lost: Array) -> None:
        """Divides what is not table into arms, and objects that have been put down."""
        solid = cv2.morphologyEx(
            cv2.morphologyEx(self.strange, cv2.MORPH_CLOSE, _NEIGHBOURS), cv2.MORPH_OPEN, _NEIGHBOURS
        )
        outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        least_cells = _SMALLEST_ARM_MM2 / self._cell_mm**2
        rows, columns = solid.shape
        buried = np.zeros_like(lost)
        for _, footprint in self._buried:
            cv2.fillConvexPoly(buried, footprint, (255,), shift=OUTLINE_BITS)
        for outline in outlines:
            x, y, wide, tall = cv2.boundingRect(outline)
            if wide * tall < least_cells:
                continue
            window = np.s_[y : y + tall, x : x + wide]
            blob = np.zeros((tall, wide), np.uint8)
            cv2.drawContours(blob, [outline], 0, (255,), cv2.FILLED, offset=(-x, -y))
            cv2.bitwise_and(blob, solid[window], blob)
            beyond_cards = cv2.countNonZero(cv2.subtract(blob, lost[window]))
            if cv2.countNonZero(cv2.subtract(blob, cv2.max(lost[window], buried[window]))) < least_cells:
                continue
            still_s = self._now_s - self._motion.moved_s[window][blob > 0].max()
            is_arm = x == 0 or y == 0 or x + wide == columns or y + tall == rows
            if beyond_cards < cv2.countNonZero(blob):
                patience_s = _ARM_ON_CARD_S if is_arm else _OBJECT_ON_CARD_S
            else:
                patience_s = _ARM_S if is_arm else _OBJECT_S
            is_new_light = beyond_cards > 0.45 * rows * columns and still_s > _SPECK_S
            if not is_arm and self._looks_printed(window, cv2.subtract(blob, lost[window])):
                cells = np.argwhere(blob > 0)[::_BUNCH_POINT_EVERY, ::-1] + (x + 0.5, y + 0.5)
                self.bunches_px = np.vstack([self.bunches_px, cells * self._motion.cell_px])
            elif still_s < _SETTLE_S or (still_s < patience_s and not is_new_light and self._has_own_edge(outline)):
                for mask in (self._not_table, self.arms) if is_arm else (self._not_table,):
                    mask[window] |= blob
                self._outlines.insert(0, outline)
        kept = cv2.max(cv2.dilate(self._not_table, _NEIGHBOURS, iterations=2), lost)
        self._absorb(cv2.subtract(self.strange, cv2.max(kept, self._motion.moved_since(self._now_s - _SPECK_S))))

    def _looks_printed(self, window: Window, blob: Array) -> bool:
        """Parts of codes are fine, dark detail all over. Skin, sleeves and mugs have it only at their edges."""
        inner = cv2.erode(blob, _NEIGHBOURS, iterations=2, borderValue=(0,)) > 0
        if np.count_nonzero(inner) * self._cell_mm**2 < _SMALLEST_BUNCH_MM2:
            return False
        return bool((self._motion.fine_detail()[window][inner] > 0).mean() > _PRINTED_SHARE)

    def _has_own_edge(self, outline: Array) -> bool:
        """Whether something was added here. If something was removed, the edge is only in the background."""
        rim = np.zeros_like(self.strange)
        cv2.drawContours(rim, [outline], 0, (255,), 2)
        rim = cv2.subtract(rim, self._mask(list(self._footprints)))
        now, before = (
            cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS) for picture in (self._seen, self._bare)
        )
        gained, lost = (sum(cv2.mean(cv2.subtract(*pair), rim)) for pair in ((now, before), (before, now)))
        return gained >= 0.25 * lost

    def _absorb(self, mask: Array) -> None:
        cv2.copyTo(self._bare, mask, self._older)
        cv2.copyTo(self._seen, mask, self._bare)

    def _likeness(self, track: Track) -> float:
        if track.key not in self._looks:
            return 0
        then, inside, before = self._looks[track.key]
        now = self._motion.pattern[self._motion.window_of(then, whole_card=True)][inside].astype(np.float32)
        # Ignore the remembered look if the card has moved since, as another back may lie there now.
        if len(now) < 4 or apart_mm(then, track.sighting) > IN_PLACE_MM:
            return 0
        now, before = now - now.mean(), before - before.mean()
        return float(now @ before / (np.linalg.norm(now) * np.linalg.norm(before) + 1e-3))

    def _in_the_old_light(self) -> Array:
        """The thumbnail with changes of exposure, white balance and flicker undone."""
        colour = self._motion.colour()
        ratios = (self._bare[:, ::12] + np.float32(1)) / (colour[:, ::12] + np.float32(1))
        ranked = np.sort(ratios[::6].reshape(-1, 3), axis=0)
        overall = ranked[len(ranked) // 2]
        by_row = np.sort(ratios[:, :, 1], axis=1)
        low, middle, high = (by_row[:, by_row.shape[1] * eighths // 8] for eighths in (1, 4, 7))
        # A band of flicker spans the picture. A sleeve that lies along a row does not.
        even = np.flatnonzero(high < 1.15 * low)
        levels = (
            np.interp(np.arange(len(middle)), even, middle[even]) if len(even) else np.full(len(middle), overall[1])
        )
        bands = (levels / overall[1]).astype(np.float32)
        if np.abs(bands - 1).max() < _UNSEEN_BANDS:
            return cv2.transform(colour, np.diag(overall))
        gains = cv2.resize((bands[:, None] * overall)[:, None], colour.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        return cv2.multiply(colour, gains, dtype=cv2.CV_8U)

    def _inside(self, sighting: Sighting) -> tuple[Window, Array]:
        """The cells round a card, and which of them are well inside it."""
        rows, columns = window = self._motion.window_of(sighting, whole_card=True)
        inside = np.zeros(self.strange[window].shape, np.uint8)
        if inside.size:
            outline = self._motion.outline_of(sighting, -2) - np.array((columns.start, rows.start)) * 2**OUTLINE_BITS
            cv2.fillConvexPoly(inside, outline, (1,), shift=OUTLINE_BITS)
        return window, inside.view(bool)

    def _mask(self, sightings: Sequence[Sighting]) -> Array:
        mask = np.zeros(self.strange.shape, np.uint8)
        for sighting in sightings:
            outline = self._motion.outline_of(sighting, _FOOTPRINT_MARGIN_MM)
            cv2.fillConvexPoly(mask, outline, (255,), shift=OUTLINE_BITS)
        return mask


@cache
def _border(rows: int, columns: int) -> Array:
    """The cells at the edge of the picture as x, y, once round."""
    top, right = [(x, 0) for x in range(columns)], [(columns - 1, y) for y in range(rows)]
    return np.array([*top, *right, *((x, rows - 1) for x, _ in top[::-1]), *((0, y) for _, y in right[::-1])])


def _middles(cells: Array, gap: int) -> list[tuple[float, float]]:
    """The middle of each run of cells that has no wider gap."""
    runs: list[list[tuple[int, int]]] = []
    for x, y in cells.tolist():
        if not runs or abs(x - runs[-1][-1][0]) + abs(y - runs[-1][-1][1]) > gap:
            runs.append([])
        runs[-1].append((x, y))
    return [(sum(x for x, _ in run) / len(run), sum(y for _, y in run) / len(run)) for run in runs]


def _unlike(seen: Array, remembered: Array) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(seen, remembered))
    allowed = cv2.LUT(cv2.cvtColor(remembered, cv2.COLOR_BGR2GRAY), _TOLERANCE)
    return cv2.compare(cv2.max(cv2.max(blue, green), red), allowed, cv2.CMP_GT)
