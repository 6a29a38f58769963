from pathlib import Path
from typing import Annotated

import typer

from tablekit.cli.common import AsJson, DeckName, finder_for, print_json
from tablekit.errors import KitError


def deck_check(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="A photo of each batch, face up.")],
    learned: DeckName = None,
    as_json: AsJson = False,
) -> None:
    """Name the missing and the doubled cards of each set that shows in the photos."""
    from tablekit.engine.game import specs_of
    from tablekit.installed import DECKS, GAMES
    from tablekit.kiosk.activities.deck_check import Tally
    from tablekit.vision.codes.reader import CardReader
    from tablekit.vision.photo.reading import open_colour_photo, open_photo, read_photo

    reader = CardReader(specs_of(GAMES.values()))
    finder, found = finder_for(learned), []
    for image in images:
        printed = read_photo(reader, open_photo(image, str(image))).sightings
        found += [seen.spec.id for seen in printed]
        if finder:
            picture = open_colour_photo(image, str(image))
            found += [seen.spec.id for seen in finder.sightings_in(picture, finder.in_photo(picture, printed))]
    faulty = []
    for deck in DECKS:
        for booklet in deck.booklets:
            tally, name = Tally(deck, booklet), f"{deck.id} {booklet.name}"
            tally.add(found)
            if not tally.counts:
                continue
            faulty += [name] if tally.missing or tally.doubled else []
            if as_json:
                print_json(
                    {"set": name, "cards": len(tally.wanted), "missing": tally.missing, "doubled": tally.doubled}
                )
            else:
                print(
                    f"{name}: missing {' '.join(tally.missing) or 'none'}; doubled {' '.join(tally.doubled) or 'none'}"
                )
    if faulty or not found:
        raise KitError(f"Not whole: {', '.join(faulty)}." if faulty else "There is no card in the photos.")
