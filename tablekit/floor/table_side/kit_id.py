import re
import secrets
from contextlib import suppress

from tablekit.errors import BadInputError
from tablekit.storage.files import Home, keep_copy, read_bytes


def kit_id(home: Home) -> str:
    """Made at the first call. It is in no backup, so a restore cannot give two kits the same one."""
    with suppress(BadInputError):
        if stored := re.fullmatch(rb"\s*([0-9a-f]{12})\s*", read_bytes(home.kit_id, 100)):
            return stored[1].decode()
    keep_copy(home.kit_id, f"{(made := secrets.token_hex(6))}\n".encode())
    return made
