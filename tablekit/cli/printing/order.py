from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tablekit.cli.printing.choices import card_named
from tablekit.decks.ito import deck as ito
from tablekit.engine.game import Deck, Print
from tablekit.errors import BadInputError
from tablekit.geometry import ORIGIN
from tablekit.installed import GAMES
from tablekit.printing.booklets import Layout, Style
from tablekit.printing.kit import Edition, File, cards_of
from tablekit.printing.touch import braille
from tablekit.storage.files import read_bytes
from tablekit.topics.lists import MOST_BYTES
from tablekit.topics.packs import parse_stored, stem_of
from tablekit.ui.language import Language
from tablekit.ui.message import msg


@dataclass(frozen=True)
class Order:
    """What `tablekit print` was asked for."""

    decks: Sequence[Deck]
    style: Style
    language: Language
    is_oversized: bool
    # If none of these four is set, the whole kit is printed.
    card_ids: Sequence[str]
    pack: Path | None
    wants_braille: bool
    wants_duplex_test: bool
    edition: int

    def documents(self) -> list[File]:
        if self.style.layout is Layout.FOLD and self.style.back_offset_mm != ORIGIN:
            raise BadInputError("--offset moves the second side, and --layout fold prints only one.")
        if self.wants_braille and self.language.code != "en":
            raise BadInputError("The braille is in English only. Leave out --language.")
        files = [*self._boxes(), *self._reprints()]
        if self.pack:
            stem = stem_of(self.pack.name)
            cards = ito.pack_cards(parse_stored(read_bytes(self.pack, MOST_BYTES), str(self.pack)))
            files.append(self._edition(ito.DECK).cards(f"ito-pack-{stem}", msg("ito: our own topics"), cards, ito.DECK))
        if self.wants_braille or (self._is_whole_kit and not self._why_no_braille()):
            files += (file for deck in self._decks() for file in self._edition(deck).touch(deck))
        if self.wants_duplex_test or (self._is_whole_kit and self.style.layout is Layout.DUPLEX):
            files.append(Edition(replace(self.style, saves_ink=False), self.language).duplex_test())
        return files

    def pictures(self, dpi: int) -> list[File]:
        if self.pack or self.wants_braille or self.wants_duplex_test:
            raise BadInputError("--format png makes cards only. Leave out --topics, --braille and --duplex-test.")
        cards = self._named_cards() or [(deck, item) for deck in self._decks() for item in cards_of(deck)]
        return [self._edition(deck).picture(item, dpi) for deck, item in cards]

    def left_out(self) -> str | None:
        """The parts of the whole kit that could not be made."""
        return self._why_no_braille() if self._is_whole_kit else None

    @property
    def _printed_decks(self) -> list[Deck]:
        return [deck.editions[: self.edition][-1] for deck in self.decks]

    @property
    def _is_whole_kit(self) -> bool:
        return not (self.card_ids or self.pack or self.wants_braille or self.wants_duplex_test)

    def _why_no_braille(self) -> str | None:
        if self.language.code != "en":
            return "The braille is left out: it is in English only."
        return None if braille.is_installed() else f"The braille is left out: it needs the package {braille.PACKAGE}."

    def _boxes(self) -> Iterator[File]:
        for deck in self._decks() if self._is_whole_kit else ():
            yield from self._edition(deck).box(
                deck, [game for game in GAMES.values() if game.house_rules.section == deck.id]
            )

    def _reprints(self) -> Iterator[File]:
        named = self._named_cards()
        for deck in self._printed_decks:
            if items := [item for owner, item in named if owner is deck]:
                items.sort(key=lambda item: (item.width_mm, item.height_mm))
                stem = items[0].id.replace("/", "-") if len(items) == 1 else f"{deck.id}-reprints"
                yield self._edition(deck).cards(stem, msg("{deck}: reprints", deck=deck.name), items, deck)

    def _named_cards(self) -> list[tuple[Deck, Print]]:
        return [card_named(card_id, self._printed_decks) for card_id in self.card_ids]

    def _decks(self) -> Sequence[Deck]:
        """The chosen decks that come in this edition. If none does, `_edition` raises the error."""
        return [deck for deck in self._printed_decks if deck.oversize or not self.is_oversized] or self._printed_decks

    def _edition(self, deck: Deck) -> Edition:
        is_superseded = any(deck is earlier for latest in self.decks for earlier in latest.editions[:-1])
        mark = f"-edition-{self.edition}" * is_superseded
        if not self.is_oversized:
            return Edition(self.style, self.language, mark)
        if not deck.oversize:
            raise BadInputError(f"{deck.id} has no oversized edition.")
        return Edition(replace(self.style, scale=deck.oversize), self.language, mark)
