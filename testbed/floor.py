"""Kits and a floor, joined by a broker."""

import csv
import html
import os
import re
import socket
import subprocess
import sys
import threading

from tablekit.floor.pages.app import make_floor_app
from tablekit.floor.server.floor import Floor
from tablekit.floor.table_side.link import FloorLink
from tablekit.installed import GAMES
from tablekit.runtime.broker_url import broker_at
from tablekit.storage.pin import Pin
from tablekit.web.server import serve
from testbed.cafe import LOOPBACK_ONLY, PIN, Cafe, Phone, until


def settings_for(url, name=""):
    return f"[table]\nname = '{name}'\n[mqtt]\nurl = '{url}'\n{LOOPBACK_ONLY}"


class Kit(Cafe):
    """Its clock runs, so that it goes on reporting."""

    def start(self, **values):
        self.play(lambda table: table.start("kumo", is_replay=False, cards=2, **values).press("a"))

    def finish(self, *numbers):
        self.play(lambda table: table.play_round(*numbers).clear())

    def call_staff(self):
        self.play(lambda table: table.press("back").choose("Call staff", "Done"))

    def close(self):
        if not self._closing.is_set():
            super().close()
            self.link.close()

    def _open(self):
        super()._open()
        self.link = FloorLink(self.session)

    def _step(self):
        self.table.now_s += 0.03
        super()._step()


class FloorPhone(Phone):
    def __init__(self, address):
        super().__init__(address)
        assert self.sign_in(PIN).status == 200

    def cards(self):
        """The words on each table's card, by its ID."""
        found = re.findall(r'(?s)<section id="table-([^"]+)"[^>]*>(.*?)</section>', self.get("/staff/tables").markup)
        return {key: " ".join(html.unescape(re.sub(r"<[^>]*>", " ", card)).split()) for key, card in found}

    def sees(self, table_id, words):
        until(lambda: words in self.cards().get(table_id, ""))

    def results(self):
        return list(csv.DictReader(self.get("/staff/history.csv").body.decode("utf-8-sig").splitlines()))


class FloorThread:
    def __init__(self, home, url):
        Pin(home.pin).set(PIN)
        self.floor = Floor(list(GAMES.values()), home, broker_at(url))
        self._stopping, listener = threading.Event(), socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._thread = threading.Thread(target=serve, args=(make_floor_app(self.floor), listener, self._stopping))
        self._thread.start()
        until(lambda: self.floor._connection.is_connected or self.floor.faults())

    def close(self):
        if not self._stopping.is_set():
            self._stopping.set()
            self._thread.join()
            self.floor.close()


class FloorCommand:
    """`tablekit floor`, in a process of its own."""

    def __init__(self, home, url):
        Pin(home.pin).set(PIN)
        home.settings.write_text(settings_for(url))
        command, told = [sys.executable, "-m", "tablekit", "floor", "--port", "0"], {"TABLEKIT_HOME": str(home.folder)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | told)
        self.address = self.process.stdout.readline().split()[-1]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
