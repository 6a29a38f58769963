import math
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from tablekit.table.arms import SAME_SEAT_DEG, Reach, apart_deg

_REMEMBERED = 8
_SHOULDERS_DEG = 15  # either side of a player's seat
_MOST = 7.0
# How far the gap between two neighbours may stray from an even share of the table.
_UNEVEN_SHARE, _UNEVEN_DEG = 0.3, 25
_ANY_ARM = 1.6  # where arms say nothing, each costs more than one that fits


class Seats(NamedTuple):
    """Learns where each player sits, from the arms that make their moves."""

    bearings_deg: tuple[tuple[float, ...], ...]  # for each player, the latest first
    places_deg: tuple[float | None, ...]  # the middle of each player's bearings
    is_telling: bool = True  # at some tables arms say nothing, as when one person lays everyone's cards
    last: tuple[int, int] = (0, 0)  # a reach's key, and whose it was
    is_last_weighed: bool = False  # enough of that arm had shown to give its direction

    @classmethod
    def unknown(cls, players: int) -> "Seats":
        return cls(((),) * players, (None,) * players)

    def cost(self, player: int, arm: Reach | None) -> float:
        """How unlikely it is that this is the player's arm, as a negative log-likelihood."""
        if arm is None:
            return 0
        if self.last[0] == arm.key and (self.last[1] != player or self.is_last_weighed):
            return _MOST * (self.last[1] != player)
        own_deg = self.places_deg[player - 1] if self.is_telling else None
        if arm.error_deg > SAME_SEAT_DEG and (own_deg is None or self.last[0] == arm.key):
            return 0
        if not self.is_telling:
            return _ANY_ARM
        if own_deg is None and all(deg is None for deg in self.places_deg):
            return _ANY_ARM
        cost = _seating_cost(self.after(player, arm).places_deg) - _seating_cost(self.places_deg)
        if own_deg is None:
            return cost
        variance = _SHOULDERS_DEG**2 * (1 + 1 / len(self.bearings_deg[player - 1])) + arm.error_deg**2
        return cost + min(_MOST, apart_deg(own_deg, arm.seat_deg) ** 2 / variance / 2)

    def is_like(self, other: "Seats") -> bool:
        """Whether the two would take each arm for the same player's."""
        if not (self.is_telling and other.is_telling):
            return self.is_telling == other.is_telling
        return all(
            one is two if one is None or two is None else apart_deg(one, two) < SAME_SEAT_DEG
            for one, two in zip(self.places_deg, other.places_deg, strict=True)
        )

    def after(self, player: int, arm: Reach | None) -> "Seats":
        if arm is None or (self.last[0] == arm.key and self.is_last_weighed):
            return self
        if arm.error_deg > SAME_SEAT_DEG:
            return self._replace(last=(arm.key, player), is_last_weighed=False)
        index = player - 1
        bearings = (arm.seat_deg, *self.bearings_deg[index][: _REMEMBERED - 1])
        usual_deg = min(bearings[::-1], key=lambda one: sum(apart_deg(one, other) for other in bearings))
        offsets_deg = [
            (deg - usual_deg + 180) % 360 - 180 for deg in bearings if apart_deg(deg, usual_deg) < 2 * SAME_SEAT_DEG
        ]
        usual_deg += fmean(offsets_deg)
        return Seats(
            (*self.bearings_deg[:index], bearings, *self.bearings_deg[player:]),
            (*self.places_deg[:index], usual_deg, *self.places_deg[player:]),
            self.is_telling,
            (arm.key, player),
            is_last_weighed=True,
        )


@lru_cache(maxsize=256)
def _seating_cost(places_deg: tuple[float | None, ...]) -> float:
    """How unlikely the seats are, given that players sit in turn order, either way round, and roughly evenly."""
    known = [(index, deg) for index, deg in enumerate(places_deg) if deg is not None]
    players, step_deg = len(places_deg), 360 / len(places_deg)
    gap_variance = max(_UNEVEN_DEG, _UNEVEN_SHARE * step_deg) ** 2

    def likelihood(way: int) -> float:
        product = 1.0
        for (index, deg), (next_index, next_deg) in zip(known, known[1:] + known[:1], strict=True):
            gaps = (next_index - index) % players or players
            variance = gaps * gap_variance + _SHOULDERS_DEG**2
            off_deg = apart_deg(deg + way * gaps * step_deg, next_deg)
            product *= math.exp(-min(_MOST / 2, off_deg**2 / variance / 2)) * _SHOULDERS_DEG / variance**0.5
        return product

    return -math.log(likelihood(1) + likelihood(-1))
