"""A kit with its web pages on loopback, its loop on a thread of its own, and phones to visit them."""

import html
import http.client
import io
import json
import re
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tablekit.installed import GAMES
from tablekit.runtime.session import Session
from tablekit.storage.pin import Pin
from tablekit.web.kit.backend import WebBackend
from testbed.ito_table import ItoTable

PIN = "2468"
GIVE_UP_S = 30
LOOPBACK_ONLY = '[web]\naddress = "127.0.0.1"\nport = 0\nsecure_port = 0\n'


def until(condition):
    give_up_s = time.monotonic() + GIVE_UP_S
    while not (found := condition()):
        assert time.monotonic() < give_up_s, "it never happened"
        time.sleep(0.01)
    return found


class Players(ItoTable):
    def __init__(self, session):
        self._session = session
        super().__init__(None, kiosk=session.kiosk)
        session.listeners.append(lambda event: self.log.append((self.now_s, event)))

    def _listen(self):
        self._session.tick(self.now_s)


class Cafe:
    def __init__(self, home, pin=PIN, settings=LOOPBACK_ONLY):
        self.home = home
        home.folder.mkdir(parents=True, exist_ok=True)
        if settings:
            home.settings.write_text(settings)
        if pin:
            Pin(home.pin).set(pin)
        self.frame = None
        self._closing = threading.Event()
        self._loop = ThreadPoolExecutor(1)
        self._loop.submit(self._open).result()
        self.step()
        self._ticker = threading.Thread(target=self._tick)
        self._ticker.start()

    def play(self, story):
        """Does what `story` does to the table, on the loop's thread."""
        told = self._loop.submit(story, self.table).result()
        self.step()
        return told

    def wait(self, seconds=2.5):
        self.play(lambda table: table.wait(seconds))

    def step(self):
        self._loop.submit(self._step).result()

    def phone(self):
        return Phone(self.backend.address)

    def staff(self):
        phone = self.phone()
        assert phone.sign_in(PIN).status == 200
        return phone

    def close(self):
        self._closing.set()
        self._ticker.join()
        for part in (self.backend, self.session):
            self._loop.submit(part.close).result()
        self._loop.shutdown()

    def seed(self):
        return 0

    def _open(self):
        self.session = Session(list(GAMES.values()), self.home, self.seed())
        self.backend = WebBackend(self.session)
        self.table = Players(self.session)

    def _step(self):
        self.session.tick(self.table.now_s)
        self.backend.step(self.table.page, self.table.now_s)

    def _tick(self):
        while not self._closing.wait(0.03):
            self.step()
            if self.frame:
                self.backend.add_frame(self.frame)


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    path: str

    @property
    def markup(self):
        return self.body.decode()

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.markup)).split())

    @property
    def key(self):
        """Of the form that confirms an upload."""
        return re.search(r'name="key" value="([^"]+)"', self.markup)[1]

    @property
    def json(self):
        return json.loads(self.body)


class Phone:
    """Keeps its cookies and the last form token that it was shown, and follows redirects, past any warning."""

    def __init__(self, address, own_address=None):
        self.address, self._source = address, own_address and (own_address, 0)
        self.cookie = self.token = ""

    def connect(self):
        place, options = urlsplit(self.address), {"timeout": 30, "source_address": self._source}
        if place.scheme == "https":
            return http.client.HTTPSConnection(place.netloc, context=ssl._create_unverified_context(), **options)
        return http.client.HTTPConnection(place.netloc, **options)

    def get(self, path, **headers):
        return self.send("GET", path, None, headers)

    def post(self, path, fields=None, headers=None):
        form = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        return self.send("POST", path, urlencode({"token": self.token, **(fields or {})}), form)

    def upload(self, path, name, data):
        boundary, body = encode_multipart({"token": self.token, "file": FileStorage(io.BytesIO(data), name)})
        return self.send("POST", path, body, {"Content-Type": f'multipart/form-data; boundary="{boundary}"'})

    def show(self, photo):
        return self.send("POST", "/companion/hand", photo, {"Accept": "application/json"})

    def sign_in(self, pin):
        self.get("/staff/sign-in")
        return self.post("/staff/sign-in", {"pin": pin})

    def send(self, method, path, body, headers):
        connection = self.connect()
        try:
            connection.request(method, path, body, {"Cookie": self.cookie, **headers})
            response = connection.getresponse()
            answer = Answer(response.status, response.headers, response.read(), path)
        finally:
            connection.close()
        cookies = (*self.cookie.split("; "), *(each.split(";")[0] for each in answer.headers.get_all("Set-Cookie", ())))
        self.cookie = "; ".join({each.partition("=")[0]: each for each in cookies if each}.values())
        if token := re.search(rb'name="token" value="([^"]+)"', answer.body):
            self.token = token[1].decode()
        if answer.status == 307:
            self.address, path = re.fullmatch(r"(https://[^/]+)(.*)", answer.headers["Location"]).groups()
            return self.get(path)
        return self.get(answer.headers["Location"]) if answer.status == 303 else answer
