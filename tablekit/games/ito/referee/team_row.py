"""Each team's row as it lies, for counting it and locking it."""

import math
from collections.abc import Collection, Sequence
from functools import partial

from tablekit.decks.ito.specs import ZERO
from tablekit.games.ito.rules.state import ROW_CARDS, Mode, Phase, State
from tablekit.table.card import CardSpec, Role
from tablekit.table.rows import Row, find_row
from tablekit.table.scene import Card, Grip, Scene, Sight
from tablekit.table.timings import LET_GO_S, TURNING_S

_HEAPING_S = 1.0
_OVER_THE_ROW_MM, _AT_HAND_MM = 45, 90


class TeamRow:
    """One team's cards in order. A co-operative row that is too long for zero tile A goes on from B."""

    def __init__(self, team: str) -> None:
        self.team = team
        self.rows: list[Row] = []
        self.missing_tile: CardSpec | None = None
        self.laid = 0  # as last announced
        self.cleared_s = -math.inf  # when the last round's cards left their places
        self._count = (0, 0.0)  # what lies there, and since when
        self._tiles: dict[CardSpec, list[Card]] = {}  # as each lies now, and as it lay before a nudge

    @property
    def cards(self) -> list[Card]:
        return [card for row in self.rows for card in row.cards]

    @property
    def is_in_view(self) -> bool:
        return all(card.is_visible and card.grip is not Grip.TOUCHED and not card.is_in_fingers for card in self.cards)

    def is_clear(self, scene: Scene) -> bool:
        """No arm could be hiding one more card."""
        is_under_arm = any(row.distance_mm(at) < _OVER_THE_ROW_MM for row in self.rows for at in scene.arm_points)
        return self.is_in_view and not is_under_arm

    def longest_step_mm(self, card: Card) -> float:
        """On the way from the tile to one of the row's cards."""
        row = next(row for row in self.rows if card in row.cards)
        return max(row.steps_mm[: row.cards.index(card) + 1])

    def find(self, scene: Scene, state: State, cards: Sequence[Card], began_s: float) -> None:
        """Cards that lay there before `began_s`, such as the draw pile, are poor members."""
        locked = state.row_of(self.team)
        due = None if state.phase is Phase.OVER else locked.cards if locked else state.cards_due
        is_long = state.mode is not Mode.NIJI and (len(self.cards) >= ROW_CARDS if due is None else due > ROW_CARDS)
        specs = [ZERO[self.team], *[ZERO["b"]] * is_long]
        self.rows = []
        for spec in specs:
            free = [card for card in cards if card not in self.cards] if self.rows else cards
            expected = due - len(self.cards) if due and spec is specs[-1] else None
            if row := self._find_from(spec, scene, free, expected, began_s):
                self.rows.append(row)
        needed = specs if due else specs[:1]
        is_known = [bool(row.cards) for row in self.rows] + [False] * 2
        self.missing_tile = next(
            (s for s, known in zip(needed, is_known, strict=False) if not known and not scene.find(s)), None
        )

    def steady_count(self, scene: Scene) -> int:
        """A new count waits for arms, which may be moving a card. One that is tipped up for a look is still laid."""
        now_s, count = scene.at_s, len(self.cards) if any(row.is_sure for row in self.rows) else 0
        arms_mm = (row.distance_mm(at) for row in self.rows for at in scene.arm_points)
        if count != self._count[0] or (
            count < self.laid and (scene.held or min(arms_mm, default=math.inf) < _AT_HAND_MM)
        ):
            self._count = (count, now_s)
        count, since_s = self._count
        patience_s = LET_GO_S if all(card.is_visible for card in self.cards) else TURNING_S
        return count if now_s - since_s >= patience_s else self.laid

    def _is_poor(self, began_s: float, card: Card) -> bool:
        return card.placed_s <= began_s or abs(card.placed_s - self.cleared_s) < _HEAPING_S

    def _find_from(
        self, spec: CardSpec, scene: Scene, cards: Sequence[Card], due: int | None, began_s: float
    ) -> Row | None:
        poses = self._tiles.get(spec, [])
        if (tile := scene.find(spec)) and tile.grip is not Grip.TOUCHED:
            poses = [tile, *poses[-1:]] if poses and poses[-1].placed_s != tile.placed_s else [tile]
        others = [card for card in scene.cards if card.spec.role is Role.TILE and card.spec is not spec]
        rows = [find_row(pose, cards, due, partial(self._is_poor, began_s), others) for pose in poses]
        row = max(rows, key=lambda row: row.score, default=None)
        self._tiles[spec] = poses if row and row.cards else poses[:1]
        if row and due and len(row.cards) < due and all(card.placed_s <= began_s for card in row.cards):
            # The whole row may have been laid before the game was started.
            whole = find_row(poses[0], cards, due, other_tiles=others)
            return whole if len(whole.cards) == due > 1 and whole.score > 2 * due else row
        return row


def find_rows(teams: Sequence[TeamRow], scene: Scene, state: State, taken: Collection[int], began_s: float) -> None:
    """A card that two teams' rows could hold goes to the one that reaches it by shorter steps."""
    playing = (card for card in scene.cards if card.spec.role in (Role.FACE, Role.BACK))
    cards = [card for card in playing if card.sight is not Sight.COVERED and card.key not in taken]
    for team in teams:
        team.find(scene, state, cards, began_s)
    if len(teams) == 2 and (both := [card for card in teams[0].cards if card in teams[1].cards]):
        owners = {card: min(teams, key=lambda team: team.longest_step_mm(card)) for card in both}
        for team in teams:
            team.find(scene, state, [card for card in cards if owners.get(card, team) is team], began_s)
