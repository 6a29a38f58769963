"""`tablekit print`"""

import io
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    PDF = "pdf"
    PNG = "png"


def print_kit(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    game: Annotated[str | None, typer.Option(metavar="ito|rainbows", help="[default: every game]")] = None,
    paper: Annotated[str, typer.Option(metavar="a4|letter")] = "a4",
    file_format: Annotated[Format, typer.Option("--format", help="png gives one picture a card.")] = Format.PDF,
    dpi: Annotated[int, typer.Option(metavar="N", min=30, max=1200, help="For png.")] = 300,
) -> None:
    """Make the cards, as PDFs to print or as pictures."""

    from tablekit.games import DECKS
    from tablekit.printing.booklets import Style, booklet_pdf
    from tablekit.printing.raster import picture_of
    from tablekit.printing.sheets import Paper
    from tablekit.storage.files import write_safely
    from tablekit.words.language import language

    decks = [deck for deck in DECKS if game in (None, deck.id)]
    for deck in decks:
        if file_format is Format.PNG:
            for item in deck.prints.values():
                buffer = io.BytesIO()
                picture_of(item, dpi, language()).save(buffer, "png", dpi=(dpi, dpi))
                write_safely(out / f"{item.id}.png", buffer.getvalue())
        else:
            for booklet in deck.booklets:
                items = [deck.prints[key] for key in booklet.print_ids]
                write_safely(
                    out / f"{deck.id}-{booklet.name}-{paper}.pdf",
                    booklet_pdf(booklet.title, items, deck.prints, Style(Paper(paper)), language()),
                )
