import sys
from pathlib import Path
from typing import Annotated

import typer

from tablekit.errors import BadInputError


# Choices are taken as text and checked in print_choices, so that a wrong one gets one plain line.
def print_kit(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    game: Annotated[str | None, typer.Option(metavar="ito|rainbows", help="[default: every game]")] = None,
    paper: Annotated[str, typer.Option(metavar="a4|letter")] = "a4",
    layout: Annotated[str, typer.Option(metavar="duplex|fold", help="fold needs only one side printed.")] = "duplex",
    low_ink: Annotated[bool, typer.Option("--low-ink", help="Leave out the large areas of colour.")] = False,
    offset: Annotated[str, typer.Option(metavar="RIGHT,DOWN", help="Move the backs or stickers, in mm.")] = "0,0",
    oversized: Annotated[bool, typer.Option("--oversized", help="The large-print edition, tiles too.")] = False,
    language: Annotated[str, typer.Option(metavar="en|ja")] = "en",
    edition: Annotated[str, typer.Option(metavar="1|2", help="1 matches cards printed before corner codes.")] = "2",
    card: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only these cards: ito/57,ito/12")] = None,
    topics: Annotated[Path | None, typer.Option(metavar="FILE", help="Only this topic pack, as plain cards.")] = None,
    braille: Annotated[bool, typer.Option("--braille", help="Only the braille and the raised pictures.")] = False,
    stickers: Annotated[bool, typer.Option("--stickers", help="Only what a bought Chasing Rainbows needs.")] = False,
    duplex_test: Annotated[bool, typer.Option("--duplex-test", help="Only the sheet that finds --offset.")] = False,
    file_format: Annotated[str, typer.Option("--format", metavar="pdf|png", help="png: one picture a card.")] = "pdf",
    dpi: Annotated[str, typer.Option(metavar="N", help="For png.")] = "300",
) -> None:
    """Make the cards, as PDFs to print or as pictures."""
    from rich.console import Console
    from rich.progress import track

    from tablekit.cli.printing import choices
    from tablekit.cli.printing.order import Order
    from tablekit.cli.printing.stickers import sticker_files
    from tablekit.printing.booklets import Layout, Style
    from tablekit.printing.paper import Paper
    from tablekit.storage.files import write_safely

    style = Style(
        Paper(choices.one_of("--paper", paper, Paper)),
        Layout(choices.one_of("--layout", layout, Layout)),
        low_ink,
        choices.offset_mm(offset),
    )
    order = Order(
        choices.decks_named(game),
        style,
        choices.language_named(language),
        oversized,
        [card_id for typed in card or () for card_id in typed.strip(", ").split(",")],
        topics,
        braille,
        duplex_test,
        int(choices.one_of("--edition", edition, ("1", "2"))),
    )
    is_png = choices.one_of("--format", file_format, ("pdf", "png")) == "png"
    dots_per_inch = choices.dots_per_inch(dpi)
    if stickers and is_png:
        raise BadInputError("--stickers makes sheets of labels, as PDFs. Leave out --format.")
    files = sticker_files(order) if stickers else order.pictures(dots_per_inch) if is_png else order.documents()

    steps = track(files, "Printing", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    # All are made before any is written, so that a text that cannot be printed leaves no part of a kit behind.
    made = {file.name: file.make() for file in steps}
    for name, data in made.items():
        write_safely(out / name, data)
    print(f"Wrote {out / files[0].name}" if len(made) == 1 else f"Wrote {len(made)} files to {out}")
    if not is_png and not stickers and (left_out := order.left_out()):
        print(left_out)
