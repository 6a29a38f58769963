"""“Complete”, from the press until the row is locked or the press is refused."""

from collections import defaultdict
from typing import NamedTuple

from tablekit.engine.event import Cue, remark, warning
from tablekit.engine.match import Match
from tablekit.games.ito.referee.team_row import TeamRow
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.state import State
from tablekit.table.scene import Scene
from tablekit.table.timings import READING_S
from tablekit.ui.message import Words, msg, plural, sentences


class Refusal(NamedTuple):
    """A "complete" that was refused for the count. One more press accepts the row as it lies."""

    team: str
    cards: int  # that lay in its row
    why: Words


class Waiting(NamedTuple):
    pressed_s: float
    covered_s: float  # when its row last was


class Declarations:
    """The presses of "complete" that have not yet locked a row."""

    def __init__(self, match: Match[State]) -> None:
        self._match = match
        self.waiting: dict[str, Waiting] = {}  # for a clear view, by team
        self.pressed: defaultdict[str, set[int]] = defaultdict(set)  # where every player must press
        self.refusal: Refusal | None = None

    def press(self, team: str, player: int | None, now_s: float) -> None:
        state = self._match.state
        if state.setup.is_on("all_must_press") and not self._insists(team):
            to_go = [each for each in state.players_in(team) if each not in self.pressed[team]]
            # With no buttons of their own, the players press the team's in turn.
            self.pressed[team].update([player] if player else to_go[:1])
            if left := len(state.players_in(team)) - len(self.pressed[team]):
                self._match.tell(remark(plural("{n} player to go.", "{n} players to go.", left)))
                return
        self.waiting.setdefault(team, Waiting(now_s, now_s))

    def take_back(self) -> bool:
        """Whether there was a press to take back."""
        if not self.waiting and not self.pressed:
            return False
        self.waiting.clear()
        self.pressed.clear()
        self._match.tell(remark(msg("“Complete” is taken back."), Cue.PRESS))
        return True

    def cards_to_lock(self, team: TeamRow, scene: Scene, now_s: float) -> int | None:
        """Weighs a waiting press. None if it must wait on, or has just been refused."""
        due, count = self._match.state.cards_due, len(team.cards)
        if scene.is_blind and due:
            return due
        if count == due and team.is_in_view:
            return count
        waiting = self.waiting[team.team]
        # An arm that came after the press hid nothing then. Waiting for it would lock a row that was finished later.
        has_an_earlier_arm = not scene.arms or any(arm.since_s <= waiting.pressed_s + READING_S for arm in scene.arms)
        if not team.is_in_view or (has_an_earlier_arm and not team.is_clear(scene)):
            self.waiting[team.team] = waiting._replace(covered_s=now_s)
        elif (due is None and count >= 2) or (count and self._insists(team.team)):
            return count
        elif now_s - waiting.covered_s >= READING_S:
            self._refuse(team.team, count, due)
        return None

    def recount(self, team: TeamRow) -> None:
        if self.refusal and self.refusal.team == team.team and self.refusal.cards != team.laid:
            self.refusal = None

    def settle(self, team: str) -> None:
        self.waiting.pop(team, None)
        self.pressed.pop(team, None)
        self.refusal = None

    def is_refused(self, team: str) -> bool:
        return self.refusal is not None and self.refusal.team == team

    def _insists(self, team: str) -> bool:
        """It has been refused once, or is declaring a locked row again."""
        return self.is_refused(team) or self._match.state.row_of(team) is not None

    def _refuse(self, team: str, count: int, due: int | None) -> None:
        if due is not None and count > due:
            reason, why = "extra-cards", msg("Too many: {count} cards lie in a row of {due}.", count=count, due=due)
        else:
            reason, why = "missing-cards", msg("Not yet: {laid}.", laid=words.laid(count, due))
        self.settle(team)
        remedy = msg("If that is right, press again.") if count else None
        self.refusal = Refusal(team, count, words.for_team(self._match.state, team, sentences(why, remedy)))
        self._match.tell(warning(reason, self.refusal.why))
