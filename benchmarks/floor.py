"""The floor with 200 tables, and what MQTT costs a kit's loop: `python -m benchmarks.floor`.

Mosquitto, `tablekit floor` and Chromium are real, and on loopback. Each simulated table has a connection of its own.
"""

import json
import multiprocessing
import os
import random
import shutil
import signal
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.web import GAME, RUN_S, Bench, spread
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.messages import Result, Results, State
from tablekit.floor.protocol.topics import FromTable, table_topics, topic
from tablekit.floor.server.record import FloorRecord, Round
from tablekit.floor.table_side.link import REPORT_EVERY_S
from tablekit.installed import GAMES
from tablekit.runtime.broker_url import broker_at
from tablekit.runtime.session import Session
from tablekit.sim.film import film, some_room
from tablekit.storage.files import Home
from tablekit.table.frame import FRAMES_PER_S
from testbed.cafe import PIN, until
from testbed.floor import FloorCommand, FloorPhone, settings_for
from testbed.mosquitto import Mosquitto

TABLES, OTHER_PHONES, PAST_RESULTS = 200, 3, 100_000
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


def play(urls: list[str]) -> tuple[dict[str, float], int]:
    """When each event was sent, by its number, and how many results were."""
    tables = []
    for broker in map(broker_at, urls):
        availability = topic(broker.user, FromTable.AVAILABILITY)
        tables.append((broker.user, Connection(broker, broker.user, availability, table_topics(broker.user))))
        tables[-1][1].start()
    until(lambda: all(connection.is_connected for _, connection in tables))
    sent_at, results, began_s = {}, 0, time.monotonic()
    for number in range(TABLES * PLAY_S // EVENT_EVERY_S):
        time.sleep(max(0, began_s + number * EVENT_EVERY_S / TABLES - time.monotonic()))
        turn, place = divmod(number, TABLES)
        table_id, connection = tables[place]
        if not turn or (turn + place) % (REPORT_EVERY_S // EVENT_EVERY_S) == 0:
            state = State(name=f"Table {place + 1}", game=GAME.id, playing_s=turn * EVENT_EVERY_S + place)
            connection.publish(topic(table_id, FromTable.STATE), state.payload(), retain=True)
        sent_at[str(number)] = time.time()
        event = {"t": 1.0, "event": "revealed", "team": "a", "slot": 1, "number": number, "out": False}
        connection.publish(topic(table_id, FromTable.EVENT), json.dumps(event).encode())
        if (turn + place) % EVENTS_A_ROUND == 0:
            result = Result(
                key=str(number), version=1, game=GAME.id, ended_at=datetime.now().astimezone(), result=RESULT
            )
            connection.publish(topic(table_id, FromTable.RESULTS), Results(results=(result,)).payload())
            results += 1
    time.sleep(2)
    return sent_at, results


def fill_with_past_results(home: Home) -> None:
    now, result = datetime.now().astimezone(), json.dumps(RESULT)
    times = ((now - timedelta(days=random.uniform(0, 365))).isoformat(timespec="seconds") for _ in range(PAST_RESULTS))
    with closing(FloorRecord(home.floor.folder / "floor.sqlite")) as record:
        record.add([Round(f"past-{place}", 1, "old", GAME.id, at, 4, result) for place, at in enumerate(times)])


def follow(phone: FloorPhone, stopping: threading.Event) -> None:
    while not stopping.wait(0.3):
        assert phone.get("/staff/tables").status == 200


def many_tables(broker: Mosquitto, floor: FloorCommand, others) -> None:
    stopping, staff = threading.Event(), FloorPhone(floor.address)
    for _ in range(OTHER_PHONES):
        threading.Thread(target=follow, args=(FloorPhone(floor.address), stopping), daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.goto(floor.address)
        page.get_by_label("PIN").fill(PIN)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_selector("#tables")
        page.evaluate(WATCH)
        playing = others.apply_async(play, [[broker.url(number) for number in range(TABLES)]])
        time.sleep(PLAY_S / 2)
        assert staff.get("/staff/plays?days=90").status == staff.get("/staff/history.csv").status == 200
        sent_at, results = playing.get()
        shown_at = page.evaluate("shownAt")
    stopping.set()
    counted = len(staff.results()) - PAST_RESULTS
    status = dict(line.split(":", 1) for line in Path(f"/proc/{floor.process.pid}/status").read_text().splitlines())
    delays_s = [shown_at[number] - at for number, at in sent_at.items() if number in shown_at]
    print(f"{TABLES} tables: {len(delays_s)} of {len(sent_at)} events shown, {counted} of {results} results counted")
    print(f"  {'event to page':<16}{spread(delays_s)}")
    print(f"  {'peak memory':<16}{int(status['VmHWM'].split()[0]) / 1024:.0f} MB")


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
    with tempfile.TemporaryDirectory() as name, closing(Mosquitto(Path(name) / "etc", TABLES)) as broker:
        fill_with_past_results(home := Home(Path(name) / "floor"))
        with closing(FloorCommand(home, broker.url("floor"))) as floor:
            with multiprocessing.get_context("spawn").Pool(1) as others:
                many_tables(broker, floor, others)
            with multiprocessing.get_context("spawn").Pool(1) as others:
                others.apply(spread, [[]])
                one_kit(broker, Path(name), others)


if __name__ == "__main__":
    main()
