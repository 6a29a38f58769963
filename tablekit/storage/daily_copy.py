"""A copy of the history, made once a day, to fill the gaps if the history is damaged."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from tablekit.errors import KitError
from tablekit.storage import damage
from tablekit.storage.database import connect
from tablekit.storage.files import stamp_of

_DAY_S = 24 * 3600


def make_if_due(path: Path) -> None:
    """Any thread may call it. A failure leaves the old copy as it was."""
    copy = damage.daily_copy_of(path)
    # A Pi's clock may have gone back.
    if abs(time.time() - stamp_of(copy)[1] / 1e9) < _DAY_S or not stamp_of(path)[2]:
        return
    draft = copy.with_name(f".{copy.name}.part")
    with suppress(sqlite3.Error, OSError, KitError), closing(connect(path)) as database:
        try:
            draft.unlink(missing_ok=True)
            if damage.has_matches(database) and damage.is_sound(database):
                database.execute("VACUUM INTO ?", (str(draft),))
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                draft.replace(copy)
        finally:
            draft.unlink(missing_ok=True)
