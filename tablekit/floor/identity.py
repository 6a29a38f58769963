"""Which kit this is, even if its memory card is a copy of another's."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from tablekit.errors import BadInputError
from tablekit.storage.files import Home, keep_copy, read_bytes

_SERIAL, _INTERFACES = Path("/proc/device-tree/serial-number"), Path("/sys/class/net")


def kit_id(home: Home) -> str:
    """Made at the first call. It is in no backup, so a restore cannot give two kits the same one."""
    with suppress(BadInputError):
        if stored := re.fullmatch(rb"\s*([0-9a-f]{12})\s*", read_bytes(home.kit_id, 100)):
            return stored[1].decode()
    keep_copy(home.kit_id, f"{(made := secrets.token_hex(6))}\n".encode())
    return made


def machine_marks() -> set[str]:
    """What the hardware is known by: a Pi's serial number, or else its network adapters' own addresses."""
    with suppress(OSError):
        return {_SERIAL.read_text().strip("\0\n")}
    with suppress(OSError):
        built_in = (each for each in _INTERFACES.iterdir() if (each / "device").exists())
        return {
            (each / "address").read_text().strip()
            for each in built_in
            if (each / "addr_assign_type").read_text() == "0\n"
        }
    return set()


def forget_if_copied(home: Home) -> bool:
    """A data folder that was last used on other hardware gives up its ID and its login. Returns whether it had one."""
    marks, was_joined = machine_marks(), False
    with suppress(BadInputError, OSError):
        before = set(read_bytes(home.machine, 1000).decode(errors="replace").split())
        if marks and before and not marks & before:
            was_joined = home.membership.exists()
            for path in (home.membership, home.kit_id):
                path.unlink(missing_ok=True)
    if marks:
        keep_copy(home.machine, " ".join(sorted(marks)).encode())
    return was_joined
