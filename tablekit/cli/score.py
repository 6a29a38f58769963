import re
import unicodedata
from typing import Annotated

import typer

from tablekit.cli.common import AsJson, print_json
from tablekit.errors import BadInputError


def score(
    numbers: Annotated[list[str], typer.Argument(metavar="N...", help="The row, from the zero tile outwards.")],
    as_json: AsJson = False,
) -> None:
    """Score one row as Niji no Ito does."""
    from tablekit.decks.ito.specs import HIGHEST
    from tablekit.games.ito.rules import words
    from tablekit.games.ito.rules.scoring import score_row, verdicts
    from tablekit.ui.catalogues import language

    row: list[int] = []
    for typed in re.findall(r"[^\s,;、]+", unicodedata.normalize("NFKC", " ".join(numbers))):
        if not re.fullmatch(r"[0-9]{1,9}", typed) or not 1 <= int(typed) <= HIGHEST:
            raise BadInputError(f"{typed} is not a card: the cards are the whole numbers from 1 to {HIGHEST}.")
        if int(typed) in row:
            raise BadInputError(f"{typed} is given twice, and the deck has one of each number.")
        row.append(int(typed))
    if not row:
        raise BadInputError("Give the numbers of the row, such as: tablekit score 10 55 56 40 70")
    result = score_row(row)
    if as_json:
        print_json(result.as_fields())
        return
    for verdict in verdicts(row):
        print(language().say(words.call(verdict, is_lost=False)))
    print(f"Outs {result.outs}, bonus {result.bonus}, score {result.score}")
