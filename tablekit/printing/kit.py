"""Which files make up a kit, and what each is called."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO

from tablekit.engine.game import Deck, Game, Print
from tablekit.printing.booklets import Layout, Style, booklet_pdf
from tablekit.printing.instructions import instructions_pdf
from tablekit.printing.offset_sheet import offset_sheet_pdf
from tablekit.printing.raster import picture_of
from tablekit.printing.sticker_guide import sticker_guide_pdf
from tablekit.printing.stickers import Sticker, stickers_pdf
from tablekit.printing.touch.braille import brf
from tablekit.printing.touch.labels import labels_of
from tablekit.printing.touch.reliefs import reliefs_pdf
from tablekit.printing.touch.slate_guide import slate_guide_pdf
from tablekit.printing.tuckbox import tuckbox_pdf
from tablekit.ui.language import Language
from tablekit.ui.message import Words

_PICTURES_DRAWN_AT_DPI = 254  # or finer: an edge is then within a tenth of a millimetre


@dataclass(frozen=True)
class File:
    """A file's name, and the function that makes its bytes."""

    name: str
    make: Callable[[], bytes]


@dataclass(frozen=True)
class Edition:
    """One way of printing the kit. Its files are named so that editions can share a folder."""

    style: Style
    language: Language
    mark: str = ""  # ends the stem of each file that holds an earlier edition's cards

    def box(self, deck: Deck, games: Sequence[Game]) -> Iterator[File]:
        for booklet in deck.booklets:
            items = [deck.prints[print_id] for print_id in booklet.print_ids]
            yield self.cards(f"{deck.id}-{booklet.name}", booklet.title, items, deck)
        if any(game.lessons for game in games):
            instructions = partial(instructions_pdf, deck, games, self.style, self.language)
            yield File(self._name(f"{deck.id}-how-to-play"), instructions)
        # The box for larger cards would not fit on a sheet.
        if deck.box and self.style.scale == 1:
            tuckbox = partial(tuckbox_pdf, deck.name, deck.box, self.style, self.language)
            yield File(self._name(f"{deck.id}-tuckbox"), tuckbox)

    def cards(self, stem: str, title: Words, items: Sequence[Print], deck: Deck) -> File:
        stem += "-oversized" * (self.style.scale != 1) + "-fold" * (self.style.layout is Layout.FOLD)
        return File(self._name(stem), partial(booklet_pdf, title, items, deck.prints, self.style, self.language))

    def duplex_test(self) -> File:
        return File(self._name("duplex-test"), partial(offset_sheet_pdf, self.style, self.language))

    def stickers(self, stem: str, title: Words, stickers: Sequence[Sticker]) -> File:
        paper, offset_mm = self.style.paper, self.style.back_offset_mm
        return File(self._name(stem), partial(stickers_pdf, title, stickers, paper, offset_mm, self.language))

    def sticker_guide(self, deck: Deck, example: Sticker) -> File:
        guide = partial(sticker_guide_pdf, deck.name, example, self.style.paper, self.language)
        return File(self._name(f"{deck.id}-sticker-guide"), guide)

    def touch(self, deck: Deck) -> Iterator[File]:
        """In English, whatever the edition's language."""
        paper, scale = self.style.paper, self.style.scale
        labels = labels_of(deck)
        groups = [
            [label.cells for print_id in booklet.print_ids for label in labels.get(print_id, ())]
            for booklet in deck.booklets
        ]
        yield File(f"{deck.id}-braille.brf", partial(brf, groups))
        yield File(f"{deck.id}-braille-guide{self.mark}-{paper}.pdf", partial(slate_guide_pdf, deck, labels, paper))
        if any(caption.relief for caption in deck.captions.values()):
            name = f"{deck.id}-raised-pictures{self.mark}{'-oversized' * (scale != 1)}-{paper}.pdf"
            yield File(name, partial(reliefs_pdf, deck, paper, scale))

    def picture(self, item: Print, dpi: int) -> File:
        def png() -> bytes:
            buffer = BytesIO()
            picture = picture_of(self.style.styled(item), dpi, self.language, _PICTURES_DRAWN_AT_DPI)
            picture.save(buffer, "png", dpi=(dpi, dpi), compress_level=1)
            return buffer.getvalue()

        return File(f"{item.id}.png", png)

    def _name(self, stem: str) -> str:
        code = self.language.code
        stem += self.mark + "-low-ink" * self.style.saves_ink
        return f"{stem}{f'-{code}' * (code != 'en')}-{self.style.paper}.pdf"


def cards_of(deck: Deck) -> list[Print]:
    """What the camera may see: all that has a code, and the back of the playing cards even if it has none."""
    ids = {spec.id for spec in deck.specs} | {f"{deck.id}/back"}
    return [item for item in deck.prints.values() if item.id in ids]
