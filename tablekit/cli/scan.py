import sys
from pathlib import Path
from typing import Annotated

import typer

from tablekit.cli.common import AsJson, DeckName, finder_for, place_of, print_json
from tablekit.errors import BadInputError


def scan(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Photos of cards.")],
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write copies here, with the cards marked.")
    ] = None,
    deck: DeckName = None,
    as_json: AsJson = False,
) -> None:
    """Read the cards in each photo. A bad file is reported, and the rest are still read."""
    import cv2

    from tablekit.installed import DECKS
    from tablekit.storage.files import write_safely
    from tablekit.table.table import Cause
    from tablekit.vision.codes.reader import CardReader
    from tablekit.vision.codes.unread_cause import cause_of
    from tablekit.vision.photo.reading import annotated, open_colour_photo, open_photo, read_cards

    reader = CardReader([spec for deck in DECKS for spec in deck.specs])
    finder, status = finder_for(deck), 0
    stems: list[str] = []
    for image in images:
        try:
            picture = open_colour_photo(Path(image), image) if finder else None
            grey = picture.grey if picture else open_photo(Path(image), image)
            reading = read_cards(reader, grey)
        except BadInputError as error:
            print(error, file=sys.stderr)
            status = error.exit_status
            continue
        unread = [(cause_of(grey, quad), quad) for quad in reading.unread]
        if finder and picture:
            search = finder.in_photo(picture, reading.sightings)
            reading.sightings += finder.sightings_in(picture, search)
            reading.sightings.sort(key=lambda seen: (seen.centre.y, seen.centre.x))
            # A bought card's own print may look like the frame of a code.
            unread = [pair for pair in unread if not search.has_a_card_at(pair[1].mean(0))]
            unread += [(Cause.UNSURE, quad) for quad in search.unsure]
            reading.unread = [quad for _, quad in unread]
        cards = [{"id": seen.spec.id, **place_of(*seen.centre)} for seen in reading.sightings]
        causes = [{"cause": cause.value, **place_of(*quad.mean(0).tolist())} for cause, quad in unread]
        if as_json:
            print_json({"image": image, "cards": cards, **({"unread": causes} if unread else {})})
        else:
            print(f"{image}: {len(cards)} card{'s' * (len(cards) != 1)}")
            for found in (*cards, *causes):
                print(
                    f"  {found.get('id') or 'unread: ' + str(found['cause']):<28} at {found['x']:.0f}, {found['y']:.0f}"
                )
        if annotate:
            stems.append(Path(image).stem)
            name = f"{stems[-1]}-read{f'-{n}' if (n := stems.count(stems[-1])) > 1 else ''}.jpg"
            write_safely(annotate / name, cv2.imencode(".jpg", annotated(grey, reading))[1].tobytes())
    raise typer.Exit(status)
