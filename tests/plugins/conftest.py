from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from tablekit.installed import load

EXAMPLE = Path(__file__).parents[2] / "examples/hush"


@pytest.fixture
def hush(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    games, failures = load([EntryPoint("hush", "hush:GAME", "tablekit.games")])
    assert failures == []
    return games["hush"]
