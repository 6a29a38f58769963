"""Opening what a release stored, for each release's tests."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager

from tablekit.installed import GAMES
from tablekit.runtime.backup import unpacked
from tablekit.runtime.session import Session
from tablekit.runtime.settings_sections import settings_file
from tablekit.ui.buttons import Button, Press


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def copy_folder(release, home):
    shutil.copytree(release / "home", home.folder)
    return home


def restore_backup(release, home):
    with unpacked((release / "backup.zip").read_bytes(), home, settings_file(home, GAMES.values()), {}) as restoration:
        restoration.put_in_place()
    return home


def reopen(home, match_id):
    """Makes this the interrupted game, of which a history has only one. Returns the text of its moves."""
    with closing(sqlite3.connect(home.history)) as database, database:
        database.execute("UPDATE matches SET is_open = (id = ?)", (match_id,))
        return [text for (text,) in database.execute("SELECT move FROM moves WHERE match = ?", (match_id,))]


def started(home):
    return closing(Session(list(GAMES.values()), home, seed=0))


@contextmanager
def resumed(home):
    """The interrupted match, once players have chosen to go on at 0 s."""
    with started(home) as session:
        session.receive(Press(Button.A), 0)
        yield session.kiosk.play.match


def events_of(match):
    events = (event for step in match.steps for event in step.events if event.name != "remark")
    return [{"event": event.name, **event.fields} for event in events]
