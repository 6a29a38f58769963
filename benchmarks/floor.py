"""The floor with 200 tables, and what MQTT costs a kit's loop: `python -m benchmarks.floor`.

`tablekit floor`, its broker and Chromium are real, on loopback and over TLS. Each simulated table has a connection.
"""

import json
import logging
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.web import GAME, RUN_S, Bench, spread
from tablekit.floor.protocol.access import new_table_login
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.messages import Cursor, MatchCopy, Outcome, Results, Round, Shared, State
from tablekit.floor.protocol.topics import FromTable, table_topics, topic
from tablekit.floor.server.own_broker import OwnBroker
from tablekit.floor.server.record import FloorRecord
from tablekit.floor.table_side.link import REPORT_EVERY_S
from tablekit.floor.table_side.membership import broker_of
from tablekit.installed import GAMES
from tablekit.runtime.broker_url import Broker
from tablekit.runtime.session import Session
from tablekit.sim.film import film, some_room
from tablekit.storage.files import Home
from tablekit.table.frame import FRAMES_PER_S
from testbed.cafe import PIN, until
from testbed.floor import FloorCommand, FloorPhone, settings_for
from testbed.mosquitto import Mosquitto, free_port

TABLES, OTHER_PHONES, PAST_RESULTS, LONG_EXPORT = 200, 3, 100_000, 660_000
PLAY_S, EVENT_EVERY_S, EVENTS_A_ROUND = 60, 2, 15
ROUNDS = 3
RESULT = {"round": 1, "success": True, "teams": {"a": {"row": [10, 55, 56, 90], "outs": 0, "bonus": 1, "score": 5}}}
# Notes when each event's number first stands on the page.
WATCH = """() => {
  window.shownAt = {};
  new MutationObserver((changes) => changes.flatMap((change) => [...change.addedNodes]).forEach((card) => {
    const number = card.querySelector?.(".event")?.textContent.match(/^\\d+/);
    if (number) shownAt[number[0]] ??= Date.now() / 1000;
  })).observe(document.getElementById("tables"), { childList: true });
}"""


def play(brokers: list[Broker]) -> tuple[dict[str, float], int]:
    """When each event was sent, by its number, and how many results were."""

    def hear(name: str, payload: bytes, _: bool) -> None:
        if name.endswith("/shared"):
            taken[name.split("/")[1]] = Outcome(version=Shared.read(payload).version)

    tables, taken, cursors = [], {}, defaultdict(Cursor)
    for broker in brokers:
        availability = topic(broker.user, FromTable.AVAILABILITY)
        tables.append(
            (broker.user, Connection(broker, broker.user, availability, table_topics(broker.user), on_message=hear))
        )
        tables[-1][1].start()
    until(lambda: all(connection.is_connected for _, connection in tables))
    sent_at, results, began_s = {}, 0, time.monotonic()
    for number in range(TABLES * PLAY_S // EVENT_EVERY_S):
        time.sleep(max(0, began_s + number * EVENT_EVERY_S / TABLES - time.monotonic()))
        turn, place = divmod(number, TABLES)
        table_id, connection = tables[place]
        if not turn or (turn + place) % (REPORT_EVERY_S // EVENT_EVERY_S) == 0:
            state = State(
                name=f"Table {place + 1}",
                game=GAME.id,
                playing_s=turn * EVENT_EVERY_S + place,
                settings=taken.get(table_id),
            )
            connection.publish(topic(table_id, FromTable.STATE), state.payload(), retain=True)
        sent_at[str(number)] = time.time()
        event = {"t": 1.0, "event": "revealed", "team": "a", "slot": 1, "number": number, "out": False}
        connection.publish(topic(table_id, FromTable.EVENT), json.dumps(event).encode())
        if (turn + place) % EVENTS_A_ROUND == 0:
            played = Round(round=1, ended_at=datetime.now().astimezone(), result=RESULT)
            match, cursor = MatchCopy(key=f"{number:020x}", game=GAME.id, rounds=(played,)), Cursor(id=number + 1)
            sent = Results(after=cursors[table_id], until=cursor, matches=(match,))
            connection.publish(topic(table_id, FromTable.RESULTS), sent.payload())
            cursors[table_id] = cursor
            results += 1
    time.sleep(2)
    logging.disable()  # each table would say that the floor has gone
    return sent_at, results


def fill_with_past_results(home: Home, count: int) -> None:
    now, result = datetime.now().astimezone(), json.dumps(RESULT)
    times = ((now - timedelta(days=random.uniform(0, 365))).isoformat(timespec="seconds") for _ in range(count))
    FloorRecord(path := home.floor.folder / "floor.sqlite").close()
    with closing(sqlite3.connect(path)) as record, record:
        rows = ((f"past-{place}", GAME.id, at, result) for place, at in enumerate(times))
        record.executemany("INSERT INTO rounds VALUES (?, 0, 'old', ?, ?, 4, ?)", rows)


def follow(phone: FloorPhone, stopping: threading.Event) -> None:
    while not stopping.wait(0.25):
        assert phone.get("/staff/tables").status == 200


def many_tables(logins: list[Broker], floor: FloorCommand, others) -> None:
    stopping, staff = threading.Event(), FloorPhone(floor.address)
    for _ in range(OTHER_PHONES):
        threading.Thread(target=follow, args=(FloorPhone(floor.address), stopping), daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 360, "height": 740}, ignore_https_errors=True)
        page.goto(floor.address)
        page.get_by_label("PIN").fill(PIN)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_selector("#tables")
        page.evaluate(WATCH)
        playing = others.apply_async(play, [logins])
        time.sleep(PLAY_S / 2)
        assert staff.get("/staff/plays?days=90").status == staff.get("/staff/history.csv").status == 200
        sent_at, results = playing.get()
        shown_at = page.evaluate("shownAt")
    stopping.set()
    counted = len(staff.results()) - PAST_RESULTS
    delays_s = [shown_at[number] - at for number, at in sent_at.items() if number in shown_at]
    print(f"{TABLES} tables: {len(delays_s)} of {len(sent_at)} events shown, {counted} of {results} results counted")
    print(f"  {'event to page':<16}{spread(delays_s)}")
    print(f"  {'peak memory':<16}{peak_mb(floor):.0f} MB")


def long_export(floor: FloorCommand) -> None:
    staff, began_s = FloorPhone(floor.address), time.monotonic()
    lines = staff.get("/staff/history.csv").body.count(b"\n") - 1
    print(f"An export of {lines} rounds: {time.monotonic() - began_s:.1f} s, peak memory {peak_mb(floor):.0f} MB")


def peak_mb(floor: FloorCommand) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{floor.process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


@contextmanager
def started_floor(home: Home, past_results: int) -> Iterator[tuple[FloorCommand, list[Broker]]]:
    """With the logins of tables that have joined it."""
    fill_with_past_results(home, past_results)
    with closing(OwnBroker(home.floor, "127.0.0.1", port := free_port())) as broker:
        logins = [broker_of("127.0.0.1", broker.add(new_table_login())) for _ in range(TABLES)]
    options = ("--port", "0", "--secure-port", str(secure_port := free_port()), "--broker-port", str(port))
    with closing(FloorCommand(home, options=options)) as floor:
        floor.address = f"https://127.0.0.1:{secure_port}"
        yield floor, logins


def one_kit(broker: Mosquitto, folder: Path, others) -> None:
    shots = islice(film(GAME.deck, GAME.simulation.script(0)[1], some_room(0)), RUN_S * FRAMES_PER_S)
    frames = [frame.colour for frame, _ in shots]
    urls = {"MQTT off": "", "MQTT on": broker.url(0), "the broker hung": broker.url(0)}
    results = {case: defaultdict(list) for case in urls}
    # In turns, so that whatever else the machine is doing falls on all alike.
    for place, case in enumerate(list(urls) * ROUNDS):
        home = Home(folder / f"kit-{place}")
        home.folder.mkdir()
        home.settings.write_text(settings_for(urls[case]))
        with closing(Session(list(GAMES.values()), home, 0)) as session, ExitStack() as stack:
            bench = Bench(session, frames)
            stack.callback(bench.loop.close)
            bench.play_during(others.apply_async(time.sleep, [2]))
            assert session.kiosk.staff_call.is_connected == bool(urls[case])
            if case == "the broker hung":
                broker.process.send_signal(signal.SIGSTOP)
                stack.callback(broker.process.send_signal, signal.SIGCONT)
            figures = bench.play_during(others.apply_async(time.sleep, [RUN_S]))
            for name in ("step", "frame to game", "cpu"):
                results[case][name] += figures[name]
    for case, figures in results.items():
        print(f"{case}: {statistics.mean(figures.pop('cpu')):.1%} of a core")
        for name, times_s in figures.items():
            print(f"  {name:<16}{spread(times_s)}, mean {statistics.mean(times_s) * 1000:.2f}")


def main() -> None:
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    print(f"ms: median / 99th percentile / worst. Load: {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name, multiprocessing.get_context("spawn").Pool(1) as others:
        with started_floor(Home(Path(name) / "floor"), PAST_RESULTS) as (floor, logins):
            many_tables(logins, floor, others)
        with started_floor(Home(Path(name) / "old floor"), LONG_EXPORT) as (floor, _):
            long_export(floor)
    with tempfile.TemporaryDirectory() as name, closing(Mosquitto(Path(name) / "etc")) as broker:
        floor = FloorCommand(Home(Path(name) / "floor"), broker.url("floor"))
        with closing(floor), multiprocessing.get_context("spawn").Pool(1) as others:
            others.apply(spread, [[]])
            one_kit(broker, Path(name), others)


if __name__ == "__main__":
    main()
