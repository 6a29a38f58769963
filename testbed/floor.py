"""Kits and a floor, joined by a broker."""

import csv
import html
import os
import random
import re
import subprocess
import sys
import threading

from tablekit.floor.pages.app import make_floor_app
from tablekit.floor.server.floor import Floor
from tablekit.floor.server.own_broker import OwnBroker
from tablekit.floor.table_side.link import FloorLink
from tablekit.floor.table_side.membership import joined_broker
from tablekit.installed import GAMES
from tablekit.runtime.broker_url import broker_at
from tablekit.storage.pin import Pin
from tablekit.web.address import listen
from tablekit.web.certificates import Certificates
from tablekit.web.secure import Site
from tablekit.web.server import serve
from testbed.cafe import LOOPBACK_ONLY, PIN, Cafe, Phone, until
from testbed.mosquitto import free_port


def settings_for(url, name=""):
    return f"[table]\nname = '{name}'\n[mqtt]\nurl = '{url}'\n{LOOPBACK_ONLY}"


def open_staff_menu(table, pin=PIN):
    return table.press("back").choose("Staff").choose(*pin, "OK")


class Kit(Cafe):
    """Its clock runs, so that it goes on reporting."""

    def start(self, **values):
        self.play(lambda table: table.start("kumo", is_replay=False, cards=2, **values).press("a"))

    def finish(self, *numbers):
        self.play(lambda table: table.play_round(*numbers).clear())

    def call_staff(self):
        self.play(lambda table: table.press("back").choose("Call staff", "Done"))

    def ask_to_join(self, address=None):
        """Returns the code on its screen, or None if it found no floor."""

        def ask(table):
            table.kiosk.leave_game()
            open_staff_menu(table).choose("Join the café")
            if address:
                table.press("b").choose(*address.removeprefix("http://"), "OK")

        self.play(ask)
        return until(lambda: (screen := self.session.kiosk.activity).code or screen.fault) and self.code

    def confirm_joining(self):
        until(lambda: "same code?" in self.play(lambda table: table.screen))
        self.play(lambda table: table.press("a"))
        until(lambda: "has joined" in self.play(lambda table: table.screen))
        self.play(lambda table: table.press("a").kiosk.leave_game())
        return self.table_id

    @property
    def code(self):
        return self.session.kiosk.activity.code

    @property
    def table_id(self):
        return joined_broker(self.home).user

    def close(self):
        if not self._closing.is_set():
            super().close()
            self.link.close()

    def seed(self):
        """As a real kit's, it is another at each start."""
        return random.getrandbits(31)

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

    def asking(self, code):
        """The request that shows this code."""
        return until(lambda: re.search(rf'value="(\w+)">\s*<p class="code">{code}<', self.get("/staff/set-up").markup))[
            1
        ]

    def accept(self, code, name):
        assert "Accepted" in self.post("/staff/accept", {"request": self.asking(code), "name": name}).text

    def results(self):
        return list(csv.DictReader(self.get("/staff/history.csv").body.decode("utf-8-sig").splitlines()))


class FloorThread:
    """With no URL, it runs its own broker."""

    def __init__(self, home, url=None, broker_port=None):
        if not Pin(home.pin).is_set:
            Pin(home.pin).set(PIN)
        self.broker = broker_at(url) if url else OwnBroker(home.floor, "127.0.0.1", broker_port or free_port())
        self.floor = Floor(list(GAMES.values()), home, self.broker)
        self.site = Site(listen("127.0.0.1", 0), listen("127.0.0.1", 0), Certificates(home.floor.certificates))
        self.address = f"http://127.0.0.1:{self.site.plain.getsockname()[1]}"
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=serve, args=(make_floor_app(self.floor), self.site, self._stopping))
        self._thread.start()
        until(lambda: self.floor._connection.is_connected or (url and self.floor.faults()))

    def close(self):
        if not self._stopping.is_set():
            self._stopping.set()
            self._thread.join()
            self.floor.close()
            if self.floor.own_broker:
                self.broker.close()


class FloorCommand:
    """`tablekit floor`, in a process of its own."""

    def __init__(self, home, url="", options=("--port", "0", "--secure-port", "0"), settings=None):
        if not Pin(home.pin).is_set:
            Pin(home.pin).set(PIN)
        if settings != "":
            home.settings.write_text(settings or settings_for(url))
        command = [sys.executable, "-m", "tablekit", "floor", *options]
        told = {"TABLEKIT_HOME": str(home.folder)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | told)
        self.address = self.process.stdout.readline().split()[-1]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
