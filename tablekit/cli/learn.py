from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablekit.cli.common import AsJson, place_of, print_json
from tablekit.errors import BadInputError

if TYPE_CHECKING:
    from tablekit.table.card import CardSpec


def learn(
    photo: Annotated[Path, typer.Argument(help="Cards in order, upright and apart, in rows as on a page.")],
    deck: Annotated[str, typer.Option(metavar="NAME", help="A name of your own. A new name starts a new deck.")],
    first: Annotated[
        str, typer.Option(metavar="ID", help="The card at the top left: ito/21, ito/back, or ito/zero-a.")
    ],
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="Refuse unless it has N cards.")] = None,
    renumber: Annotated[
        bool, typer.Option("--renumber", help="Learn them even if they seem to be other numbers.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Learn a batch of a bought ito deck from a photo. A card that was learned before is learned again."""
    from tablekit.installed import DECKS
    from tablekit.storage.decks import add_pictures, load_or_start
    from tablekit.storage.files import Home
    from tablekit.table.learned_deck import learnable, tiles_of
    from tablekit.vision.learned.box import lone_tile_in, tile_picture
    from tablekit.vision.learned.learn import RenumberingError, batch_in, check_numbering, pictures_of
    from tablekit.vision.photo.reading import open_colour_photo

    home, specs = Home.find(), [spec for each in DECKS for spec in learnable(each.specs)]
    tiles = [spec for each in DECKS for spec in tiles_of(each.specs)]
    before, following = load_or_start(home, deck), _from(first, specs, tiles)
    picture = open_colour_photo(photo, str(photo))
    try:
        if following[0] in tiles:
            due, quads = following, lone_tile_in(picture)[None]
            pictures = {due[0].id: tile_picture(picture, quads[0])}
        else:
            quads = batch_in(picture)
            due = following[: count or len(quads)]
            if not renumber:
                check_numbering(picture, quads, due, before, specs)
            pictures = pictures_of(picture, quads, due, before, specs)
        stored = add_pictures(home, deck, pictures)
    except RenumberingError as error:
        raise BadInputError(
            f"{photo}: {error} Nothing was learned. If they are right as they lie, add --renumber."
        ) from None
    except BadInputError as error:
        raise BadInputError(f"{photo}: {error} Nothing was learned from it.") from None
    missing = [spec.id for spec in specs if spec.id not in stored.pictures]
    if as_json:
        middles = (quad.mean(0).tolist() for quad in quads)
        cards = [{"id": spec.id, **place_of(*middle)} for spec, middle in zip(due, middles, strict=True)]
        print_json({"image": str(photo), "deck": stored.name, "cards": cards, "missing": missing})
    else:
        print(f"Learned {due[0].id}{f' to {due[-1].id}' * (len(due) > 1)}.", end=" ")
        print(
            f"{stored.name} has {len(specs) - len(missing)} of {len(specs)}.",
            *[f"Next is {each}." for each in missing[:1] if due[0].role is specs[0].role],
        )


def _from(typed: str, specs: Sequence["CardSpec"], tiles: Sequence["CardSpec"]) -> list["CardSpec"]:
    """The card, and those of its kind that follow it."""
    for place, spec in enumerate([*specs, *tiles]):
        if typed.strip().lower() in (spec.id, spec.id.partition("/")[2]):
            return [each for each in specs[place:] if each.role is spec.role] or [spec]
    others = " or ".join(each.id for each in (specs[-1], *tiles))
    raise BadInputError(f'"{typed}" cannot be learned. Give {specs[0].id} to {specs[-2].id}, or {others}.')
