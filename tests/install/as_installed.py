"""Uses an installed `tablekit` command from an empty folder. scripts/check-installer and test_packaging.py run it.

Usage: python -m tests.install.as_installed games|numerals|pages|upgraded COMMAND, or photo FILE.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2

from testbed.cafe import PIN, Phone, until
from testbed.designs import laid_out, photo_of
from testbed.mosquitto import free_port

RELEASE = Path(__file__).parents[1] / "releases/42dc32a"
GAMES = ("kumo", "level-up", "niji", "rainbows", "rainbow-race")
# That release's deck has learned the back and 58. The others can be known only by their numerals.
NUMBERS = [58, 23, None, 87, 41]


class Installed:
    def __init__(self, command, folder, home=None):
        self._command, self.folder, self.home = command, folder, home or folder / "home"
        told = {"TABLEKIT_HOME": str(self.home), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        self._options = {"cwd": folder, "env": os.environ | told, "text": True, "stdout": subprocess.PIPE}

    def lines(self, *arguments):
        done = subprocess.run([*self._command, *arguments, "--json"], check=True, **self._options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def set_pin(self):
        subprocess.run([*self._command, "pin"], input=f"{PIN}\n", check=True, **self._options)

    @contextmanager
    def serving(self, port, *arguments):
        def answers():
            assert process.poll() is None, f"{arguments[0]} ended"
            with suppress(OSError):
                return phone.get("/staff/sign-in").status == 200

        phone = Phone(f"http://127.0.0.1:{port}")
        with subprocess.Popen([*self._command, *arguments], **self._options) as process:
            try:
                until(answers)
                assert phone.sign_in(PIN).status == 200
                yield phone
            finally:
                process.terminate()

    def table(self, port):
        return self.serving(port, "run", "--rig", "none", "--kiosk")

    def floor(self):
        port = free_port()
        ports = ("--port", str(port), "--secure-port", "0", "--broker-port", str(free_port()))
        return self.serving(port, "floor", "--own-broker", *ports)


def take_photo(path):
    cv2.imwrite(str(path), photo_of("pictures", laid_out(NUMBERS, seed=8), seed=8, size=(960, 480)))


def assert_reads_the_box(kit):
    take_photo(kit.folder / "box.png")
    (scan,) = kit.lines("scan", "box.png", "--deck", "うちの箱")
    from_the_left = [card["id"] for card in sorted(scan["cards"], key=lambda card: card["x"])]
    assert from_the_left == [f"ito/{number or 'back'}" for number in NUMBERS], from_the_left


def assert_whole(phone, *paths):
    """Each page opens, and so does every script, style sheet and font that it names."""
    waiting, seen = list(paths), set(paths)
    while waiting:
        answer = phone.get(path := waiting.pop())
        assert (answer.status, answer.path) == (200, path) and answer.body, (path, answer.status, answer.path)
        named = set(re.findall(r"/(?:static|fonts|floor)/[\w/.-]+\.\w+", answer.body.decode(errors="replace"))) - seen
        waiting += named
        seen |= named
    return seen


def games(kit):
    for game in GAMES:
        assert "result" in [line["event"] for line in kit.lines("demo", "--game", game)], game


def numerals(kit):
    shutil.copytree(RELEASE / "home/decks", kit.home / "decks")
    assert_reads_the_box(kit)


def pages(kit):
    kit.set_pin()
    kit.home.joinpath("settings.toml").write_text(
        f'[table]\nlanguage = "ja"\n[web]\naddress = "127.0.0.1"\nport = {(port := free_port())}\nsecure_port = 0\n'
    )
    with kit.table(port) as phone:
        staff = (f"/staff{page}" for page in ("", "/settings", "/topics", "/plays", "/reprints", "/backup"))
        fetched = assert_whole(phone, "/", "/companion", "/rules", *(f"/rules/{game}" for game in GAMES), *staff)
        assert {"/fonts/latin.ttf", "/fonts/japanese.ttf"} <= fetched, fetched
        until(lambda: re.search("[ぁ-ん]", phone.get("/screen.svg").markup))
    with kit.floor() as phone:
        assert_whole(phone, "/staff", "/staff/set-up", "/staff/plays")


def upgraded(kit):
    """The data folder began as a copy of that release's."""
    assert kit.lines("history") == [json.loads(line) for line in (RELEASE / "history.jsonl").read_text().splitlines()]
    assert_reads_the_box(kit)
    settings = kit.home / "settings.toml"
    assert settings.read_bytes() == (RELEASE / "home/settings.toml").read_bytes()
    # Its port is any that is free, and its broker is gone.
    text = re.sub(r"(?m)^port = 0", f"secure_port = 0\nport = {(port := free_port())}", settings.read_text())
    settings.write_text(re.sub(r"(?m)^url = .*", 'url = ""', text))
    with kit.table(port) as phone:
        until(lambda: "とちゅうです" in phone.get("/screen.svg").text)  # "was interrupted"
        assert all(pack in phone.get("/staff/topics").markup for pack in ("cakes", "house", "朝"))
    with kit.floor() as phone:
        exports = (phone.get("/staff/history.csv").body, (RELEASE / "floor.csv").read_bytes())
        now, then = (
            sorted((row["game"], row["a_row"], row["table"]) for row in csv.DictReader(text.splitlines()))
            for text in (export.decode("utf-8-sig") for export in exports)
        )
        assert now == then, now


def main(check, *arguments):
    if check == "photo":
        take_photo(*arguments)
        return
    home = Path(os.environ["TABLEKIT_HOME"]) if check == "upgraded" else None
    with tempfile.TemporaryDirectory() as folder:
        {each.__name__: each for each in (games, numerals, pages, upgraded)}[check](
            Installed(arguments, Path(folder), home)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
