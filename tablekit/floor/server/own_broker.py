"""The floor's own Mosquitto. It speaks only TLS, and keeps nothing: its files are made afresh at each start."""

import getpass
import hashlib
import json
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import threading
from base64 import b64encode
from pathlib import Path

from cryptography.hazmat.primitives.serialization import Encoding

from tablekit.errors import BadInputError
from tablekit.floor.protocol import access
from tablekit.floor.protocol.messages import MOST_PACKET_BYTES
from tablekit.floor.protocol.pairing import Login
from tablekit.floor.protocol.topics import FLOOR
from tablekit.runtime.broker_url import Broker
from tablekit.storage.files import Home, read_bytes, write_safely
from tablekit.ui.message import Words, msg
from tablekit.web.certificates import lasting_authority

_ROUNDS = 101  # Mosquitto's own. The passwords are random, so more would add nothing
_RESTARTS_AFTER_S = 1.0


class OwnBroker:
    """Runs it, starts it again if it stops, and keeps the logins. Any thread may use it."""

    def __init__(self, home: Home, host: str, port: int) -> None:
        """`home` is the floor's. Raises KitError."""
        if not (program := shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")):
            raise BadInputError(
                "The floor needs a broker. Install mosquitto, or set url under [mqtt] in settings.toml."
            )
        self.port, self._host = port, host
        self.fault: Words | None = None
        self._key_file, self._logins_file = home.certificates / "broker.pem", home.folder / "logins.json"
        self.certificate = lasting_authority(self._key_file, "tablekit broker")[1].public_bytes(Encoding.PEM).decode()
        self.passwords = {user: secrets.token_hex(12) for user in (FLOOR, access.HOME_ASSISTANT)} | self._stored()
        self._folder = tempfile.TemporaryDirectory(prefix="tablekit-broker-")
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._keep(self.passwords)
        self._thread = threading.Thread(target=self._run, args=(program,), name="broker", daemon=True)
        self._thread.start()

    def for_the_floor(self) -> Broker:
        return Broker(self._host or "127.0.0.1", self.port, True, FLOOR, self.passwords[FLOOR], self.certificate)

    def add(self, table_id: str) -> Login:
        with self._lock:
            self._keep(self.passwords | {table_id: (password := secrets.token_hex(16))})
        return Login(user=table_id, password=password, port=self.port, certificate=self.certificate)

    def remove(self, table_id: str) -> None:
        """Mosquitto ends its connection at once."""
        with self._lock:
            self._keep({user: password for user, password in self.passwords.items() if user != table_id})

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            if self._process:
                self._process.kill()
        self._thread.join()
        self._folder.cleanup()

    def _stored(self) -> dict[str, str]:
        try:
            stored = dict(json.loads(read_bytes(self._logins_file, 100_000))) if self._logins_file.exists() else {}
        except (ValueError, TypeError):
            raise BadInputError(f"{self._logins_file} is damaged. Delete it, and have each table join again.") from None
        return {
            user: str(each)
            for user, each in stored.items()
            if user in (FLOOR, access.HOME_ASSISTANT) or access.is_table_login(user)
        }

    def _keep(self, passwords: dict[str, str]) -> None:
        if passwords != self._stored():
            write_safely(self._logins_file, json.dumps(passwords, indent=2).encode(), is_secret=True)
        self.passwords, folder = passwords, Path(self._folder.name)
        write_safely(folder / "passwords", "".join(map(password_line, passwords.items())).encode(), is_secret=True)
        write_safely(folder / "rules", access.access_rules(passwords).encode(), is_secret=True)
        if self._process:
            self._process.send_signal(signal.SIGHUP)

    def _run(self, program: str) -> None:
        folder = Path(self._folder.name)
        settings = (
            f"user {getpass.getuser()}",
            f"listener {self.port} {self._host or '0.0.0.0'}",
            *(f"{kind} {self._key_file.resolve()}" for kind in ("certfile", "keyfile")),
            f"password_file {folder / 'passwords'}",
            f"acl_file {folder / 'rules'}",
            f"max_packet_size {MOST_PACKET_BYTES}",
            *("allow_anonymous false", "persistence false", "max_queued_messages 5000", "set_tcp_nodelay true"),
            "log_dest none",
        )
        (folder / "settings").write_text("\n".join(settings) + "\n")
        # Or a floor that is killed would leave it holding the port.
        dies_with_us = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []
        while True:
            with self._lock:
                if self._closing.is_set():
                    return
                self._process = subprocess.Popen([*dies_with_us, program, "-c", folder / "settings"])
            if self._process.wait() > 0:
                self.fault = msg("The broker cannot start on port {port}. Another may be using it.", port=self.port)
            self._closing.wait(_RESTARTS_AFTER_S)


def password_line(login: tuple[str, str]) -> str:
    salt = secrets.token_bytes(12)
    hashed = hashlib.pbkdf2_hmac("sha512", login[1].encode(), salt, _ROUNDS)
    return f"{login[0]}:$7${_ROUNDS}${b64encode(salt).decode()}${b64encode(hashed).decode()}\n"
