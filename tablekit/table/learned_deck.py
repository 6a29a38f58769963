"""A bought deck, whose cards have no code and are known by their look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tablekit.table.card import CardSpec, Role

PICTURE_PX = (176, 252)
TILE_PX = 160  # along a tile


@dataclass(frozen=True, eq=False)
class LearnedDeck:
    """One upright JPEG picture for each card that has been learned, and a PNG for each tile, by card id."""

    name: str
    pictures: Mapping[str, bytes] = field(default_factory=dict)

    def with_pictures(self, pictures: Mapping[str, bytes]) -> "LearnedDeck":
        return LearnedDeck(self.name, {**self.pictures, **pictures})


def tiles_of(specs: Sequence[CardSpec]) -> list[CardSpec]:
    """Those that come in the box with the cards that may be bought."""
    games = {spec.id.partition("/")[0] for spec in learnable(specs)}
    return [spec for spec in specs if spec.role is Role.TILE and spec.id.partition("/")[0] in games]


def learnable(specs: Sequence[CardSpec]) -> list[CardSpec]:
    """The cards that may be bought ones: those of a game that is played face down, with their back."""
    games = {spec.id.partition("/")[0] for spec in specs if spec.role is Role.BACK}
    return [spec for spec in specs if spec.role in (Role.FACE, Role.BACK) and spec.id.partition("/")[0] in games]
