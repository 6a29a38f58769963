"""Whose each card in a row is, by its crystal or by what its owner has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tablekit.engine.party import Clue, Party, Place, RoundKey
from tablekit.games.ito.rules.state import Mode, State
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import HUE_BY_ID


@dataclass(frozen=True)
class Owner:
    """A guest by name, or else a colour."""

    name: Words
    clue: Clue | None = None

    @property
    def text(self) -> str:
        return self.clue.text if self.clue else ""

    @property
    def introduction(self) -> Words:
        if self.text:
            return msg("{name}: {clue}…", name=self.name, clue=self.text.rstrip(".。…"))
        return msg("{colour}'s card.", colour=self.name)


def round_key(state: State) -> RoundKey:
    return state.setup.seed, state.round


def cards_each(state: State) -> tuple[int, int]:
    """The fewest and the most that a player holds."""
    due, sizes = state.cards_due or 1, [len(state.players_in(team)) or 1 for team in state.teams]
    return max(1, due // max(sizes)), -(-due // (min(sizes) if state.mode is Mode.NIJI else sizes[0]))


def owners_of(state: State, crystals: Mapping[str, Sequence[str | None]], party: Party) -> dict[Place, Owner]:
    """`crystals` has a place for each card that is down, by team."""
    lying = {(team, index): crystal for team, row in crystals.items() for index, crystal in enumerate(row)}
    owners = {place: Owner(HUE_BY_ID[crystal].name) for place, crystal in lying.items() if crystal in HUE_BY_ID}
    key, by_colour = round_key(state), party.by_colour
    for guest in party.guests:
        clues = party.clues_of(guest.key, key)
        marked = [place for place, crystal in lying.items() if by_colour.get(crystal or "") is guest]
        # Until all of a player's cards are down, it is not known which clue is for which.
        are_all_down = len(marked) >= max(cards_each(state)[0], max(clues, default=0) + 1)
        for index, place in enumerate(marked):
            clue = clues.get(index, Clue(key, guest.key, index))
            owners[place] = Owner(guest.name, clue if are_all_down else None)
        for clue in () if marked else clues.values():
            if clue.place in lying and lying[clue.place] not in by_colour:
                owners[clue.place] = Owner(guest.name, clue)
    return owners
