"""Secrets go only over HTTPS, or from the kit's own machine. Here 127.0.0.1 alone stands for that machine."""

import hashlib
import io
import re
import socket
import ssl
import subprocess
from contextlib import closing
from datetime import timedelta

import pytest
from cryptography import x509
from playwright.sync_api import expect
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from tablekit.web import certificates, secure
from tablekit.web.app import make_app
from tablekit.web.staff import guesses
from testbed.cafe import LOOPBACK_ONLY, PIN, Cafe, Phone, until
from testbed.floor import open_staff_menu
from tests.web import test_browser
from tests.web.test_serving import announce

browser = test_browser.browser


@pytest.fixture(autouse=True)
def other_machines(monkeypatch):
    for module in (secure, guesses):
        monkeypatch.setattr(module, "is_own_machine", lambda address: address == "127.0.0.1")


def phone_at(cafe, number=2):
    return Phone(cafe.backend.address, f"127.0.0.{number}")


def shown_certificate(cafe, trusted=None):
    context = ssl.create_default_context(cadata=trusted) if trusted else ssl._create_unverified_context()
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    plain = socket.create_connection(("127.0.0.1", cafe.backend.secure_port))
    with context.wrap_socket(plain, server_hostname="127.0.0.1") as connection:
        return connection.getpeercert(binary_form=True)


def test_a_secret_page_is_redirected_and_a_post_to_it_is_refused_unread(cafe):
    rules = make_app(cafe.backend).url_map.iter_rules()
    posts = {rule.rule for rule in rules if "POST" in rule.methods and not rule.rule.startswith("/seat/")}
    assert {"/companion/hand", "/staff/sign-in"} < posts
    for path in (*posts, "//staff/sign-in", "/%73taff/sign-in"):
        with closing(announce(phone_at(cafe), re.sub("<.*>", "check", path), 10)) as connection:
            assert connection.getresponse().status == 403, path
    for path, scheme in {"/staff": "https", "/companion?a=1": "https", "/": "http", "/screen.svg": "http"}.items():
        assert ((phone := phone_at(cafe)).get(path).status, phone.address.split(":")[0]) == (200, scheme)


def test_the_cookie_goes_only_over_https_and_scripts_on_the_kit_need_no_change(cafe):
    assert "Secure" in phone_at(cafe).get("/staff/sign-in").headers["Set-Cookie"]
    assert phone_at(cafe).sign_in(PIN).path == "/staff"
    assert cafe.staff().address.startswith("http://")


def test_a_plain_page_comes_before_the_warning_and_leads_only_to_the_kit(cafe, browser, monkeypatch):
    monkeypatch.setattr(secure, "is_own_machine", lambda address: False)
    origin = f"https://table.test:{cafe.backend.secure_port}"
    address, small = cafe.backend.address.replace("127.0.0.1", "table.test"), {"width": 320, "height": 640}
    with browser.new_context(base_url=address, viewport=small) as context:
        (page := context.new_page()).goto("/companion")
        expect(page.get_by_role("heading", level=1)).to_have_text("A warning comes next")
        test_browser.assert_accessible(page)
        for to, path in {"/companion": "/companion", "@elsewhere.test": "/staff"}.items():
            page.goto(f"/secure?to={to}")
            expect(page.get_by_role("link", name="Go on")).to_have_attribute("href", origin + path)
    with browser.new_context(base_url=address, ignore_https_errors=True) as context:
        context.add_init_script(
            "window.WakeLock && (WakeLock.prototype.request = async () => window.locks = -~window.locks)"
        )
        (page := context.new_page()).goto("/companion")
        expect(page).to_have_url(f"{origin}/companion")
        page.wait_for_load_state()
        assert page.evaluate("document.dispatchEvent(new Event('visibilitychange')) && locks") == 2


def test_the_certificate_lasts_suits_an_iphone_and_is_shown_in_the_staff_menu(cafe):
    authority = cafe.staff().get("/staff/tablekit.crt").body
    shown = shown_certificate(cafe, trusted=authority)
    made = x509.load_der_x509_certificate(shown)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    cafe.close()
    cafe.__init__(cafe.home)
    assert shown_certificate(cafe) == shown
    cafe.wait()
    screen = cafe.play(lambda table: open_staff_menu(table).choose("Certificate", "The one that").screen)
    screen += cafe.play(lambda table: table.choose("Done", "The one for").screen)
    assert all(hashlib.sha256(each).hexdigest().upper() in "".join(screen.split()) for each in (shown, authority))
    assert {path.stat().st_mode & 0o077 for path in cafe.home.certificates.iterdir()} == {0}


def test_a_new_address_gets_a_certificate_that_installed_phones_trust(tmp_path, monkeypatch):
    def names():
        made = x509.load_der_x509_certificate(held.in_use)
        made.verify_directly_issued_by(x509.load_der_x509_certificate(authority))
        return {str(each.value) for each in made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value}

    monkeypatch.setattr(certificates, "own_addresses", lambda: [])
    authority = (held := certificates.Certificates(tmp_path)).authority
    assert "192.168.1.7" not in names()
    monkeypatch.setattr(certificates, "own_addresses", lambda: ["192.168.1.7"])
    held.renew_if_due()
    assert "192.168.1.7" in names()


def test_a_cafe_may_give_its_own_certificate(cafe, staff, tmp_path):
    def give(*names):
        files = [("file", FileStorage(io.BytesIO((tmp_path / name).read_bytes()), name)) for name in names]
        boundary, body = encode_multipart(MultiDict([("token", staff.token), *files]))
        return staff.send(
            "POST", "/staff/certificate", body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        )

    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=cafe -keyout key -out certificate"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    before = shown_certificate(cafe)
    assert "needs its own key" in give("certificate").text
    assert shown_certificate(cafe) == before
    assert "own certificate is in use" in give("key", "certificate").text
    assert shown_certificate(cafe) == ssl.PEM_cert_to_DER_cert((tmp_path / "certificate").read_text())
    staff.post("/staff/certificate", {"remove": "yes"})
    assert shown_certificate(cafe) == before


def test_a_secure_port_that_is_taken_gives_way_to_any_other(home):
    with socket.create_server(("127.0.0.1", 0)) as other:
        settings = LOOPBACK_ONLY.replace("secure_port = 0", f"secure_port = {other.getsockname()[1]}")
        with closing(Cafe(home, settings=settings)) as cafe:
            assert phone_at(cafe).sign_in(PIN).path == "/staff"


def test_guesses_delay_their_own_address_and_past_the_cap_every_stranger(cafe, monkeypatch):
    monkeypatch.setattr(guesses, "MOST_AN_HOUR", 5)
    assert phone_at(cafe, 2).sign_in(PIN).status == 200
    cafe.close()
    cafe.__init__(cafe.home)
    assert [phone_at(cafe, 3).sign_in(pin).status for pin in ("1", "2", "3", PIN)] == [403, 403, 429, 429]
    assert phone_at(cafe, 4).sign_in(PIN).status == 200
    assert [phone_at(cafe, number).sign_in("1").status for number in (5, 6)] == [403, 429]
    assert [phone_at(cafe, number).sign_in(PIN).status for number in (7, 2, 4, 1)] == [429, 200, 200, 200]


def test_silent_and_stalled_connections_hold_up_no_page_and_are_closed(cafe, monkeypatch):
    ports = (int(cafe.backend.address.rpartition(":")[2]), cafe.backend.secure_port)
    silent = [socket.create_connection(("127.0.0.1", port), 30) for port in ports * 10]
    stalled = [announce(cafe.phone(), "/companion/hand", 90_000) for _ in range(10)]
    assert phone_at(cafe).get("/staff").status == 200
    monkeypatch.setattr("tablekit.web.limits.IDLE_S", 0.3)
    assert until(lambda: silent[0].recv(1) == b"")
    for each in (*silent, *stalled):
        each.close()
