import csv
from pathlib import Path
from typing import Annotated

import typer

from tablekit.cli.common import AsJson, print_json
from tablekit.errors import BadInputError


def topics(
    file: Annotated[
        Path, typer.Argument(help="A list of titles, or a CSV, JSON or workbook with topics and their two ends.")
    ],
    columns: Annotated[
        str | None,
        typer.Option(metavar="TOPIC[,LOW,HIGH]", help="By heading, or by number from 1. `line` takes each line whole."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of a text file, such as cp1252 or cp932.")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Also add the pack to this kit.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check a topic pack, and list its topics."""
    from tablekit.storage.files import Home
    from tablekit.topics.lists import Reading
    from tablekit.topics.packs import add_pack, read_list
    from tablekit.ui.fonts import font_advice
    from tablekit.ui.language import ENGLISH

    names = tuple(next(csv.reader([columns], skipinitialspace=True))) if columns else ()
    if columns is not None and (len(names) not in (1, 3) or not all(name.strip() for name in names[len(names) > 1 :])):
        raise BadInputError(
            "--columns takes one column or three: TOPIC, or TOPIC,LOW,HIGH. For ends in one, name it twice."
        )
    found = read_list(file, Reading(encoding, names))
    pack = found.topics
    # Add the pack before printing it, since `| head` may end the program during the list.
    if add:
        path, kept_in = add_pack(Home.find(), file.name, pack)
        typer.echo(f"Added as {path}", err=True)
        if kept_in:
            typer.echo(f"It replaced a pack of that name, which is kept in {kept_in}", err=True)
    for advice in (*found.notes, *font_advice("".join(f"{each.title}{each.low}{each.high}" for each in pack))):
        typer.echo(ENGLISH.say(advice), err=True)
    for topic in pack:
        if as_json:
            print_json(
                {
                    "topic": topic.title,
                    "low": topic.low,
                    "high": topic.high,
                    **({"translations": topic.translations} if topic.translations else {}),
                }
            )
        else:
            print(f"{topic.title}  (1 {topic.low}, 100 {topic.high})" if topic.has_ends else topic.title)
    if not as_json:
        print(f"{len(pack)} topic{'s' * (len(pack) != 1)}.")
