"""Counting a deck, spread out in batches, to name what is missing and what is doubled."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tablekit.engine.game import Booklet, Deck, View
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Rect, Text
from tablekit.ui.message import Words, listed, msg, plural, sentences
from tablekit.ui.palette import CREAM, GOOD, PANEL

_MOST_NAMED = 12


class Findings(NamedTuple):
    """What the check of one set found."""

    missing: tuple[str, ...]
    doubled: tuple[str, ...]
    day: str = ""  # the kiosk has no clock, so this is filled in as it is stored
    is_seen: bool = False  # staff have dismissed it from the kit's health


def sets_of(decks: Iterable[Deck]) -> Iterator[tuple[str, Deck, Booklet]]:
    """Each that can be checked, with the name that it is stored under."""
    return (
        (f"{deck.id} {each.name}", deck, each) for deck in decks for each in deck.booklets if Tally(deck, each).wanted
    )


class Tally:
    """How often each card of a set has been seen."""

    def __init__(self, deck: Deck, booklet: Booklet) -> None:
        coded = {spec.id for spec in deck.specs}
        self.wanted = [card_id for card_id in booklet.print_ids if card_id in coded]
        self.counts: Counter[str] = Counter()

    def add(self, card_ids: Iterable[str]) -> None:
        self.counts.update(card_id for card_id in card_ids if card_id in self.wanted)

    @property
    def missing(self) -> list[str]:
        return [card_id for card_id in self.wanted if not self.counts[card_id]]

    @property
    def doubled(self) -> list[str]:
        return [card_id for card_id in self.wanted if self.counts[card_id] > 1]


class DeckCheck(Activity):
    """The screen on which staff count a set, a batch at a time."""

    def __init__(self, deck: Deck, booklet: Booklet, on_count: Callable[[Findings | None], None]) -> None:
        """`on_count` is given None if every batch has been undone."""
        self._deck, self._booklet, self._on_count = deck, booklet, on_count
        self._batches: list[dict[int, str]] = []

    def press(self, button: Button) -> None:
        if button is Button.A and (batch := self._uncounted()):
            self._batches.append(batch)
        elif button is Button.HOURGLASS:
            del self._batches[-1:]
        tally = self._tally()
        self._on_count(Findings(tuple(tally.missing), tuple(tally.doubled)) if self._batches else None)
        self.is_open = button is not Button.BACK

    def view(self) -> View:
        tally = self._tally()
        found, width = len(tally.wanted) - len(tally.missing), stage.WIDTH - 2 * stage.MARGIN
        drawing = (
            Rect(stage.MARGIN, 4, width, 20, PANEL, 10),
            Rect(stage.MARGIN, 4, max(20, width * found / len(tally.wanted)), 20, GOOD, 10),
            Text(self._findings(tally), stage.MARGIN, 36, width, 220, 32, CREAM, "left"),
        )
        waiting = len(self._uncounted())
        hint = plural("{n} new card is in view.", "{n} new cards are in view.", waiting) if waiting else None
        return View(
            headline=msg("{found} of {total} found", found=found, total=len(tally.wanted)),
            drawing=drawing,
            labels={Button.A: msg("Count them"), Button.HOURGLASS: msg("Undo"), Button.BACK: msg("Done")},
            status=self._booklet.title,
            hint=hint or msg("Spread a batch face up. Count it, then put it aside."),
        )

    def spoken(self) -> Words:
        return sentences(msg("{words}.", words=self.view().headline), self._findings(self._tally()))

    def _tally(self) -> Tally:
        tally = Tally(self._deck, self._booklet)
        tally.add(card_id for batch in self._batches for card_id in batch.values())
        return tally

    def _uncounted(self) -> dict[int, str]:
        counted = {key for batch in self._batches for key in batch}
        ours = (card for card in self.table.cards if card.spec.id in self._booklet.print_ids)
        return {card.key: card.spec.id for card in ours if not card.hidden and card.key not in counted}

    def _findings(self, tally: Tally) -> Words:
        if not self._batches:
            return msg("Nothing has been counted yet.")
        missing = (
            msg("Missing: {cards}.", cards=self._named(tally.missing)) if tally.missing else msg("None is missing.")
        )
        doubled = (
            msg("Doubled: {cards}.", cards=self._named(tally.doubled)) if tally.doubled else msg("None is doubled.")
        )
        return sentences(missing, doubled)

    def _named(self, card_ids: list[str]) -> Words:
        names: list[Words] = [card_id.rpartition("/")[2] for card_id in card_ids[:_MOST_NAMED]]
        if len(card_ids) > _MOST_NAMED:
            names.append(msg("{count} more", count=len(card_ids) - _MOST_NAMED))
        return listed(*names)
