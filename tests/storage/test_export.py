import csv
import json
from contextlib import closing

import pytest

from tablekit.errors import KitError
from tablekit.storage.database import connect
from tablekit.storage.history import History, open_history

WHEN = "2026-01-01T12:00:00+09:00"
TEAM = {"row": [10, 5], "outs": 1, "bonus": 0, "score": -1}


def store(home, *results):
    with closing(connect(home.history)) as database, database:
        rows = ((-place, game, WHEN, result) for place, (game, result) in enumerate(results))
        database.executemany("INSERT INTO results VALUES (?, 1, ?, ?, 4, NULL, NULL, ?)", rows)


def exported(home, *results):
    store(home, *((game, json.dumps(result)) for game, result in results))
    with open_history(home.history) as history:
        return history.csv().decode("utf-8-sig")


def test_each_kind_of_result_has_its_columns(home):
    sheet = exported(
        home,
        ("level-up", {"round": 2, "teams": {"a": TEAM}, "success": False, "level": 3, "streak": 0, "topic": "Pets"}),
        ("niji", {"round": 1, "teams": {"a": TEAM, "b": TEAM}, "winner": None}),
        ("rainbows", {"winner": 2}),
    )
    assert sheet.split("\r\n") == [
        "ended_at,game,players,round,success,winner,level,streak,"
        "a_row,a_outs,a_bonus,a_score,b_row,b_outs,b_bonus,b_score,topic",
        f"{WHEN},level-up,4,2,False,,3,0,10 5,1,0,-1,,,,,Pets",
        f"{WHEN},niji,4,1,,,,,10 5,1,0,-1,10 5,1,0,-1,",
        f"{WHEN},rainbows,4,,,2,,,,,,,,,,,",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1+1", "'=1+1"), ("-2+3", "'-2+3"), ("+A1", "'+A1"), (" @sum", "' @sum"), ('虹, "two"', '虹, "two"')],
)
def test_text_from_a_backup_stays_text(home, text, cell):
    (row,) = csv.DictReader(exported(home, (text, {"teams": {"a": TEAM}, "winner": text})).splitlines())
    assert (row["game"], row["winner"], row["a_score"]) == (cell, cell, "-1")


@pytest.mark.parametrize("read", [History.csv, lambda history: list(history.games())])
def test_a_result_that_is_cut_off_is_named(home, read):
    store(home, ("kumo", '{"round": '))
    with pytest.raises(KitError, match=r"history\.sqlite"), open_history(home.history) as history:
        read(history)
