"""When the pages are on, and what the server takes in."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import ifaddr
import pytest

from tablekit.errors import RefusedError
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.pin import Pin
from tablekit.web import limits
from tablekit.web.address import own_address
from tablekit.web.app import make_app
from testbed.cafe import PIN, Cafe, until


def test_the_pages_are_on_only_while_a_pin_is_set(home):
    with closing(Cafe(home, pin=None)) as cafe:
        assert cafe.backend.address is None
        Pin(home.pin).set(PIN)
        cafe.wait()
        phone = cafe.phone()
        assert phone.get("/").status == 200

        Pin(home.pin).clear()
        cafe.wait()
        assert cafe.backend.address is None
        until(lambda: not any(thread.name == "web" for thread in threading.enumerate()))
        with pytest.raises(ConnectionRefusedError):
            phone.get("/")


def test_a_port_in_use_is_named_and_taken_once_it_is_free(home):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with closing(Cafe(home, settings=f'[web]\naddress = "127.0.0.1"\nport = {port}\n')) as cafe:
            cafe.step()
            assert cafe.backend.address is None
            assert any(f"port {port}: Address already in use" in line for line in cafe.table.said)
            other.close()
            cafe.wait()
            assert cafe.phone().get("/").status == 200
            assert "web" not in cafe.session.kiosk.troubles


def test_a_kit_with_no_pin_does_not_load_flask():
    script = "import sys, tablekit.web.kit.backend; print({'flask', 'uvicorn', 'jinja2'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def announce(phone, path, size):
    connection = phone.connect()
    connection.putrequest("POST", path)
    connection.putheader("Content-Length", size)
    connection.endheaders()
    return connection


def test_a_body_that_stalls_is_told_so(cafe, monkeypatch):
    monkeypatch.setattr("tablekit.web.limits.IDLE_S", 0.5)
    with closing(announce(cafe.phone(), "/companion/hand", 90_000)) as connection:
        answer = connection.getresponse()
        assert (answer.status, b"did not all arrive" in answer.read()) == (408, True)


def test_a_huge_body_is_refused_before_any_of_it_is_sent(cafe):
    sizes = {"/companion/hand": 17e6, "/staff/topics": 6e6, "/staff/restore": 33e6, "/staff/sign-in": 30e3}
    for path, size in sizes.items():
        with closing(announce(cafe.phone(), path, int(size))) as connection:
            assert connection.getresponse().status == 413


def test_uploads_together_may_hold_only_so_much_memory(cafe, monkeypatch):
    monkeypatch.setattr(limits, "ALL_BODIES_BYTES", 100_000)
    with ExitStack() as opened:
        uploads = [opened.enter_context(closing(announce(cafe.phone(), "/companion/hand", 90_000))) for _ in "ab"]
        for upload in uploads:
            upload.send(bytes(60_000))
            assert cafe.phone().get("/").status == 200
        assert uploads[1].getresponse().status == 503
        uploads[0].close()
    until(lambda: cafe.phone().show(bytes(60_000)).status == 400)


def test_a_wrong_address_gets_a_plain_page(cafe):
    answer = cafe.phone().get("/menu")
    assert (answer.status, "There is no such page." in answer.text) == (404, True)
    assert cafe.phone().get("/fonts/other.ttf").status == 404


@pytest.mark.parametrize(
    ("adapters", "shown"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.7"}, "192.168.1.7"),
        ({"eth0": "169.254.3.4", "wlan0": "10.42.0.1"}, "10.42.0.1"),
        ({"lo": "127.0.0.1", "eth0": ("fe80::1", 0, 2)}, None),
    ],
)
def test_the_address_shown_is_one_that_phones_can_reach(monkeypatch, adapters, shown):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert own_address() == shown


def test_a_change_that_the_loop_did_not_take_in_time_is_never_made(monkeypatch):
    monkeypatch.setattr("tablekit.runtime.threads.loop_calls._WAIT_S", 0.01)
    loop_calls, made = LoopCalls(), []
    with pytest.raises(RefusedError):
        loop_calls.ask(lambda: made.append("change"))
    loop_calls.run(publish=lambda: made.append("published"))
    assert made == ["published"]


def test_each_phone_has_its_own_rate_limit(cafe, monkeypatch):
    monkeypatch.setattr(limits, "PHOTOS_A_MINUTE", 2)
    client = make_app(cafe.backend).test_client()

    def send(phone):
        return client.post("https://localhost/companion/hand", environ_base={"REMOTE_ADDR": phone}).status_code

    assert list(map(send, "aaba")) == [400, 400, 400, 429]
    later_s = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later_s)
    assert send("a") == 400


def test_heavy_work_past_the_queue_is_refused():
    work_queue = limits.WorkQueue(waiting=0)
    with work_queue.take(), pytest.raises(RefusedError), work_queue.take():
        pytest.fail("two at once")
    with work_queue.take():
        pass
