"""A real Mosquitto on loopback, with the installer's own passwords and access rules."""

import getpass
import os
import random
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager, suppress

from tablekit.floor.protocol.access import is_table_login
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.server.broker_setup import set_up_broker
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
        self.port = free_port()
        self.passwords = set_up_broker(folder, tables, f"{self.port} 127.0.0.1")
        self.table_ids = list(filter(is_table_login, self.passwords))
        self._configuration = folder / "mosquitto/conf.d/tablekit.conf"
        settings = (
            f"listener {self.port} 127.0.0.1\n{own_settings}" if own_settings else self._configuration.read_text()
        )
        self._configuration.write_text(f"user {getpass.getuser()}\nlog_dest none\n{settings}")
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

    def close(self):
        """Without warning, and with nothing kept."""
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
        super().__init__(broker_at(url), name, None, subscriptions, on_message=lambda *sent: self.heard.append(sent))
        self.start()
        until(lambda: self.is_connected or self.fault)
        if self.is_connected:
            # The broker answers in order, so the subscriptions stand once it has answered this.
            self.send("homeassistant/test/test/test/config", b"")

    def send(self, topic, payload, retain=False):
        until(self.publish(topic, payload, retain).is_published)

    def payloads(self, ending):
        return [payload for topic, payload in list(self.heard) if topic.endswith(ending)]
