"""A real Mosquitto on loopback, as a café might run its own: with Debian's settings, and the floor's access rules."""

import getpass
import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager, suppress

from tablekit.floor.protocol import access
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.server.own_broker import password_line
from tablekit.runtime.broker_url import broker_at
from testbed.cafe import until


def free_port():
    """Below the range that the system hands out, so that nothing takes it while the broker restarts."""
    while True:
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port := random.SystemRandom().randrange(20000, 32000))),
        ):
            return port


class Mosquitto:
    def __init__(self, folder, tables=3, own_settings=None):
        folder.mkdir()
        self.port, self.store = free_port(), folder / "mosquitto.db"
        self.table_ids = [access.new_table_login() for _ in range(tables)]
        self.passwords = {user: secrets.token_hex(8) for user in ("floor", "homeassistant", *self.table_ids)}
        (folder / "passwords").write_text("".join(map(password_line, self.passwords.items())))
        (folder / "rules").write_text(access.access_rules(self.passwords))
        self._configuration = folder / "mosquitto.conf"
        self._configuration.write_text(
            f"user {getpass.getuser()}\nlog_dest none\npersistence true\npersistence_location {folder}/\n"
            f"listener {self.port} 127.0.0.1\nset_tcp_nodelay true\n"
            + (own_settings or f"password_file {folder}/passwords\nacl_file {folder}/rules\n")
        )
        self.start()

    def url(self, user):
        """A number stands for that table's login."""
        user = self.table_ids[user] if isinstance(user, int) else user
        return f"mqtt://{user}:{self.passwords[user]}@127.0.0.1:{self.port}"

    def start(self):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "Install mosquitto, or run scripts/test"
        self.process = subprocess.Popen([program, "-c", self._configuration])
        until(self._is_listening)

    def save(self):
        """As it does every half hour."""
        self.store.unlink(missing_ok=True)
        self.process.send_signal(signal.SIGUSR1)
        until(self.store.exists)

    def close(self):
        """As a power cut would."""
        self.process.kill()
        self.process.wait()

    @contextmanager
    def client(self, user, *subscriptions):
        with closing(Client(self.url(user), subscriptions)) as client:
            yield client

    def _is_listening(self):
        assert self.process.poll() is None, "Mosquitto has stopped"
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Client(Connection):
    def __init__(self, url, subscriptions=()):
        self.heard = []
        name = f"test-{os.urandom(6).hex()}"
        broker = broker_at(url) if isinstance(url, str) else url
        super().__init__(broker, name, None, subscriptions, on_message=lambda *sent: self.heard.append(sent[:2]))
        self.start()
        until(lambda: self.is_connected or self.fault)
        if self.is_connected:
            # The broker answers in order, so the subscriptions stand once it has answered this.
            self.send("homeassistant/test/test/test/config", b"")

    def send(self, topic, payload, retain=False):
        until(self.publish(topic, payload, retain).is_published)

    def payloads(self, ending):
        return [payload for topic, payload in list(self.heard) if topic.endswith(ending)]
