from collections import deque
from collections.abc import Iterable, Iterator

from tablekit.engine.event import REMARK, REPEAT, Event
from tablekit.engine.game import Game
from tablekit.engine.option import Values, default_settings
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.services import Services
from tablekit.runtime import recorded_presses
from tablekit.runtime.health import log_fault
from tablekit.runtime.settings_sections import sections_for
from tablekit.table.table import Table
from tablekit.ui.buttons import Chosen, Input
from tablekit.ui.catalogues import languages

_TICK_S = 0.05
# A press may be noted a moment after the last frame.
_LAST_PRESS_S = 1.0
Timed = tuple[float, Event]


class Replay:
    """Referees one game from tables and presses that are already at hand, on the frames' own clock."""

    def __init__(self, game: Game, values: Values) -> None:
        self.kiosk = Kiosk(
            [game], default_settings(sections_for([game])), Services(log_fault=log_fault, languages=languages())
        )
        self.kiosk.start(game, values, 0, is_replay=True)
        self.now_s = 0.0
        self._presses: deque[tuple[float, Input]] = deque()

    def question(self) -> str:
        """For simulated players: the id of any question on screen, and then the reason of each warning."""
        raised = self.kiosk.play.referee.alarm.raised if self.kiosk.play else []
        return " ".join([self.kiosk.menu.menu.id if self.kiosk.menu else "", *(fault.reason for fault in raised)])

    def expect(self, presses: Iterable[tuple[float, Input]]) -> None:
        self._presses.extend(presses)

    def see(self, table: Table, at_s: float) -> Iterator[Timed]:
        yield from self._run_to(at_s)
        self.kiosk.see(table, at_s)
        yield from self._events()

    def finish(self) -> Iterator[Timed]:
        last_s = max((at_s for at_s, _ in self._presses if at_s <= self.now_s + _LAST_PRESS_S), default=None)
        return iter(()) if last_s is None else self._run_to(last_s + 1e-6)

    def _run_to(self, until_s: float) -> Iterator[Timed]:
        while self.now_s < until_s:
            # Only a timer needs ticks between frames and presses, which each tell the time themselves.
            is_timed = self.kiosk.play is not None and self.kiosk.play.referee.is_timed
            next_s = min(until_s, self.now_s + _TICK_S) if is_timed else until_s
            if self._presses and self._presses[0][0] < next_s:
                at_s, press = self._presses.popleft()
                self.now_s = max(self.now_s, at_s)
                if isinstance(press, Chosen):
                    recorded_presses.replay(press, self.kiosk, self.now_s)
                else:
                    self.kiosk.press(press, self.now_s)
            else:
                self.now_s = next_s
                if is_timed:
                    self.kiosk.tick(self.now_s)
            yield from self._events()

    def _events(self) -> Iterator[Timed]:
        return ((self.now_s, event) for event in self.kiosk.take_events() if event.name not in (REMARK, REPEAT))
