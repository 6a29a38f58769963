"""Mosquitto's passwords and access rules, for `systemd/install --floor`."""

import json
import secrets
import subprocess
from pathlib import Path

from tablekit.errors import BadInputError, KitError
from tablekit.floor.protocol import access
from tablekit.floor.protocol.topics import FLOOR
from tablekit.runtime.broker_url import Broker
from tablekit.storage.files import read_bytes, write_safely

USUAL_TABLES = 6
PORT = 1883


def set_up_broker(etc: Path, tables: int | None, listener: str = str(PORT)) -> dict[str, str]:
    """Adds logins until there are `tables`, and changes none. Returns the passwords, by user."""
    logins_file, folder = etc / "tablekit/logins.json", etc / "mosquitto"
    logins = _read_logins(logins_file) if logins_file.exists() else {}
    wanted = tables or (0 if logins else USUAL_TABLES)
    added = (access.new_table_login() for _ in range(wanted - sum(map(access.is_table_login, logins))))
    for user in (FLOOR, access.HOME_ASSISTANT, *added):
        logins.setdefault(user, secrets.token_hex(12))
    _write(logins_file, json.dumps(logins, indent=2) + "\n", is_secret=True)
    port = int(listener.split()[0])
    _write(etc / "tablekit/floor-url", Broker("127.0.0.1", port, False, FLOOR, logins[FLOOR]).url(), is_secret=True)
    passwords, rules = folder / "tablekit.passwd", folder / "tablekit.acl"
    _write(rules, access.access_rules(logins), is_secret=True)
    # Each hash has a new salt, so the file is left alone unless the logins are newer.
    if not passwords.exists() or passwords.stat().st_mtime_ns <= logins_file.stat().st_mtime_ns:
        _write_hashes(passwords, logins)
    _write(folder / "conf.d/tablekit.conf", access.configuration(listener, str(passwords), str(rules)))
    return logins


def _read_logins(path: Path) -> dict[str, str]:
    try:
        logins = dict(json.loads(read_bytes(path, 100_000)))
    except (ValueError, TypeError) as error:
        raise BadInputError(f"{path} cannot be read: {error}. Mend it, or delete it to make new logins.") from None
    for user, password in logins.items():
        is_known = user in (FLOOR, access.HOME_ASSISTANT) or access.is_table_login(user)
        if not (is_known and isinstance(password, str) and password.isascii() and password.isalnum()):
            raise BadInputError(f"In {path}, the login {user!r} is not one that the installer could have made.")
    return logins


def _write(path: Path, text: str, is_secret: bool = False) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        write_safely(path, text.encode(), is_secret)


def _write_hashes(path: Path, logins: dict[str, str]) -> None:
    """Through a file, since anyone may read a command's arguments."""
    draft = path.with_suffix(".part")
    _write(draft, "".join(f"{user}:{password}\n" for user, password in logins.items()), is_secret=True)
    try:
        subprocess.run(["mosquitto_passwd", "-U", draft], check=True, capture_output=True, umask=0o077)
        write_safely(path, draft.read_bytes(), is_secret=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise KitError(f"The broker's passwords could not be written: {error}") from error
    finally:
        draft.unlink()
