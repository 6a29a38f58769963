"""Wrong URLs, wrong passwords, bad messages, and who may say what."""

import io
import json
import socket
import ssl
import subprocess
import zipfile

import pytest

from tablekit.cli.doctor import checks
from tablekit.errors import BadInputError
from tablekit.floor.protocol.messages import MOST_PACKET_BYTES, Want
from tablekit.floor.protocol.transfer import facts_of, part_of
from tablekit.installed import GAMES
from tablekit.runtime.broker_url import Broker, broker_at, without_password
from tablekit.runtime.settings_sections import settings_file
from tablekit.storage.files import Home
from tablekit.ui.language import ENGLISH
from testbed.cafe import PIN, until
from testbed.floor import FloorPhone, FloorThread, settings_for
from testbed.mosquitto import Client, Mosquitto, free_port


def doctor(url):
    return checks.broker(url, Home.find())


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        ("mqtt://pi.local", Broker("pi.local", 1883)),
        (" MQTTS://Pi.local/ ", Broker("pi.local", 8883, True)),
        ("mqtt://me:p@ss/#1@10.0.0.2:1884", Broker("10.0.0.2", 1884, False, "me", "p@ss/#1")),
        ("mqtt://me:a%3Ab@[::1]", Broker("::1", 1883, False, "me", "a:b")),
        ('url = "mqtt://me:pw@１０.0.0.2:1883"  # table 2', Broker("10.0.0.2", 1883, False, "me", "pw")),
    ],
)
def test_urls_as_people_type_them(url, meant):
    assert broker_at(url) == meant == broker_at(meant.url())


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("me:hunter2@pi", "must start with mqtt://"),
        ("http://me:hunter2@pi", "must start with mqtt://"),
        ("mqtt://me:hunter2@", "must end with a host"),
        ("mqtt://me:hunter2@pi..local/x", "must end with a host"),
        ("mqtt://me:hunter2", "port must be a number"),
        ("mqtt://me:hunter2@pi:99999", "port must be a number"),
        ("mqtt://:hunter2@pi", "no user"),
        ("mqtt://me:••••@pi", "type the password again"),
        ("mqtt://me:" + "hunter2" * 99 + "@pi", "more than 500"),
    ],
)
def test_a_wrong_url_is_named_without_its_password(url, cause):
    found = doctor(url)
    assert (found.status, cause in found.detail) == ("failed", True)
    assert "hunter2" not in found.detail + without_password(url)


def test_the_doctor_tells_each_fault_apart(broker, tablekit, home):
    here, user = f"127.0.0.1:{broker.port}", broker.table_ids[0]
    assert [doctor(url).status for url in ("", broker.url(0))] == ["skipped", "ok"]
    assert "needs a user and a password" in doctor(f"mqtt://{here}").detail
    assert "No broker answers" in doctor(f"mqtt://127.0.0.1:{free_port()}").detail
    assert "mqtt:// or mqtts://" in doctor(f"mqtts://{here}").detail
    home.folder.mkdir()
    home.settings.write_text(settings_for(f"mqtt://{user}:hunter2@{here}"))
    ran = tablekit("doctor", "--rig", "none")
    ran.fails(1, "broker")
    assert "refused the user or the password" in ran.stdout
    assert "hunter2" not in ran.stdout


def test_tls_needs_a_certificate_that_is_trusted(tmp_path, opened, monkeypatch):
    def as_in_python_3_13(**options):
        context = usual(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    usual = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    key, certificate, authority = (tmp_path / name for name in ("key.pem", "certificate.pem", "authority.pem"))
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    # An authority with no keyUsage, as Mosquitto's manual makes it.
    for options in (
        f"-subj /CN=authority -keyout {authority}.key -out {authority}",
        f"-subj /CN=broker -addext subjectAltName=IP:127.0.0.1 -keyout {key} -out {certificate}"
        f" -CA {authority} -CAkey {authority}.key",
    ):
        subprocess.run(f"{make} {options}".split(), check=True, capture_output=True)
    tls = opened(
        Mosquitto(tmp_path / "tls", own_settings=f"allow_anonymous true\ncertfile {certificate}\nkeyfile {key}\n")
    )
    assert "certificate is not trusted" in doctor(f"mqtts://127.0.0.1:{tls.port}").detail
    assert "mqtt:// or mqtts://" in doctor(f"mqtt://127.0.0.1:{tls.port}").detail
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    assert doctor(f"mqtts://127.0.0.1:{tls.port}").status == "ok"


def test_staff_see_a_wrong_password_and_mend_it_and_it_is_shown_nowhere(broker, new_kit, caplog):
    password = broker.passwords[broker.table_ids[0]]
    kit = new_kit(url=broker.url(0).replace(password, "hunter2"), pin=PIN)
    staff = kit.staff()
    until(lambda: "refused the user or the password" in staff.get("/staff").text)
    assert "broker" not in kit.table.screen
    pages = [staff.get("/staff/settings"), staff.post("/staff/settings", {"is-mqtt-url": "mqt://me:hunter2@pi"})]
    assert (pages[1].status, "must start with mqtt://" in pages[1].text) == (400, True)
    pages.append(staff.post("/staff/settings", {"is-mqtt-url": f'url = "{broker.url(0)}"  # table 1'}))
    until(lambda: kit.session.kiosk.staff_call.is_connected and "All is well" in staff.get("/staff").text)
    assert f"{broker.table_ids[0]}:••••@127.0.0.1" in pages[2].markup
    shown = "".join(page.markup for page in pages) + caplog.text
    assert (password in shown, "hunter2" in shown) == (False, False)
    assert kit.home.settings.stat().st_mode & 0o077 == 0


def test_a_backup_has_no_password_or_id_and_a_restore_keeps_the_kits_own(broker, new_kit):
    first, second = (new_kit(number, pin=PIN) for number in range(2))
    with first.home.settings.open("a") as file:
        file.write("# was mqtt://old:hunter2@pi\n[ito]\nhand = 2\n")
    ids = until(lambda: second.home.kit_id.exists() and second.home.kit_id.read_text())
    backup = first.staff().get("/staff/backup.zip").body
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        held = b"".join(archive.read(name) for name in archive.namelist())
    secrets = ("hunter2", broker.table_ids[0], *broker.passwords.values())
    assert [secret for secret in secrets if secret.encode() in held] == []
    assert "Restored" in second.staff().upload("/staff/restore", "backup.zip", backup).text
    settings, fault = settings_file(second.home, GAMES.values()).load()
    assert (fault, settings["ito"]["hand"], settings["table"]["name"]) == (None, 2, "Table 2")
    assert (settings["mqtt"]["url"], second.home.kit_id.read_text()) == (broker.url(1), ids)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[mqtt]\nurl = mqtt://me:hunter2@pi", "line 2"),
        ("[mqtt]\nurl mqtt://me:hunter2@pi = 1", "line 2"),
        (f"[table]\nname = '{'x' * 61}'", "line 2: name may have 60 letters"),
    ],
)
def test_a_broken_setting_is_named_without_a_password(home, text, cause):
    with pytest.raises(BadInputError, match=cause) as raised:
        settings_file(home, GAMES.values()).parse(text.encode())
    assert "hunter2" not in str(raised.value)


def test_a_url_in_place_of_a_key_is_named_and_backed_up_without_its_password(home):
    file = settings_file(home, GAMES.values())
    home.folder.mkdir()
    home.settings.write_text('[mqtt]\n"mqtt://me:hunter2@pi" = true\nulr = "mqtt://me:hunter2@pi"\npasword = "hunter2"')
    said = ENGLISH.say(file.unknown())
    assert "is not a setting" in said
    assert "hunter2" not in said + file.without_secrets(home.settings.read_bytes()).decode()


def test_a_guest_cannot_sign_in_and_a_table_is_held_to_its_own_topics(broker, opened):
    own, other = broker.table_ids[:2]
    assert not opened(Client(f"mqtt://127.0.0.1:{broker.port}", ["#"])).is_connected
    with (
        broker.client("floor", "tablekit/#") as floor,
        broker.client("homeassistant", "#") as maker,
        broker.client(0, "#") as table,
    ):
        for topic in (f"{other}/state", f"{other}/answer", f"{own}/receipt", "floor/settings", f"{own}/state"):
            table.send(f"tablekit/{topic}", b"from the table")
        table.send(f"homeassistant/sensor/{other}/game/config", b"from the table")
        maker.send("tablekit/floor/settings", b"from a maker")
        for topic in (f"{other}/state", f"{other}/answer", f"{own}/answer", f"{own}/event"):
            floor.send(f"tablekit/{topic}", b"from the floor")
        until(lambda: floor.payloads("/event") and maker.payloads("/event") and table.payloads("/answer"))
        passed = {topic for topic, payload in floor.heard + maker.heard if payload not in (b"", b"from the floor")}
        assert passed == {f"tablekit/{own}/state"}
        assert [topic for topic, _ in table.heard] == [f"tablekit/{own}/answer"]


def test_a_login_that_may_not_publish_is_named(broker, new_kit):
    kit = new_kit(url=broker.url("homeassistant"), pin=PIN)
    staff = kit.staff()
    until(lambda: "does not let this login publish" in staff.get("/staff").text)


def test_the_floor_drops_and_logs_bad_messages_and_goes_on(broker, staff, caplog):
    def results(**odd):
        played = {"round": 1, "ended_at": "2026-05-01T12:00:00Z", "result": {}} | odd
        return json.dumps({"after": {}, "matches": [{"key": "a" * 20, "game": "kumo", "rounds": [played]}]}).encode()

    bad = [
        ("state", b"\xff\xfe", "Invalid JSON"),
        ("state", b"[" * 5000, "Invalid JSON"),
        ("state", b'{"name": 3}', "name: Input should be a valid string"),
        ("state", b'{"name": "\\ud800"}', "Invalid JSON"),
        ("state", b'{"name": "A", "playing_s": 1e400}', "playing_s"),
        ("state", b'{"name": "A"}' + b" " * 64_000, "the limit is 64000"),
        ("availability", b"maybe", "neither online nor offline"),
        ("event", b"[]", "Input should be an object"),
        ("results", results(result={"round": float("nan")}), "matches"),
        ("results", results(ended_at="noon"), "datetime"),
    ]
    with broker.client(0) as table:
        caplog.clear()
        for name, payload, _ in bad:
            table.send(f"tablekit/{broker.table_ids[0]}/{name}", payload)
        table.send(f"tablekit/{broker.table_ids[0]}/state", b'{"name": "Good", "game": "chess", "later": 1}')
        staff.sees(broker.table_ids[0], "Good chess")
        assert [cause in line for (_, _, cause), line in zip(bad, caplog.messages, strict=True)] == [True] * len(bad)
        for _ in range(50):
            table.send(f"tablekit/{broker.table_ids[0]}/state", b"?")
        table.send(f"tablekit/{broker.table_ids[0]}/state", b'{"name": "Still good"}')
        staff.sees(broker.table_ids[0], "Still good")
    assert (len(caplog.messages), staff.results()) == (20, [])


def test_a_packet_over_the_limit_does_not_reach_the_floor_from_any_broker(tmp_path, opened, home, caplog):
    other = opened(Mosquitto(tmp_path / "other", own_settings="allow_anonymous true\n"))
    url = f"mqtt://127.0.0.1:{other.port}"
    table, staff = opened(Client(url)), FloorPhone(opened(FloorThread(home, url)).address)
    # It is a good message in all but its size.
    table.send("tablekit/a/state", b'{"name": "Huge"}'.ljust(MOST_PACKET_BYTES))
    table.send("tablekit/b/state", b'{"name": "Good"}', retain=True)
    staff.sees("b", "Good")
    assert ("Huge" in staff.get("/staff").text, caplog.messages) == (False, [])


def test_a_kit_refuses_bad_settings_and_files(broker, new_kit, caplog):
    def refusal(name, data=b"", **shared):
        version = str(len(floor.heard))
        floor.send(f"{own}/shared", json.dumps({"version": version, **shared}).encode())
        if data:
            until(lambda: floor.payloads("/want"))
            floor.send(f"{own}/part", part_of(data, Want.read(floor.payloads("/want")[-1])).payload())
        outcomes = lambda: (json.loads(state)[name] for state in floor.payloads("/state"))  # noqa: E731
        return until(lambda: next((each for each in outcomes() if each and each["version"] == version), None))[
            "refusal"
        ]

    with broker.client("floor", "tablekit/+/state", "tablekit/+/want") as floor:
        kit, own = new_kit(), f"tablekit/{broker.table_ids[0]}"
        before, empty = kit.home.settings.read_bytes(), b"topic,low,high\n"
        until(lambda: floor.heard)
        floor.send(f"{own}/shared", b"{")
        until(lambda: f"A message on '{own}/shared' was dropped" in caplog.text)
        assert "“Volume” must be" in refusal("settings", settings={"table": {"volume": 900}})
        assert refusal("settings", settings={"chess": {"clock": 1}}) is None
        for path in ("topics/../settings.toml", "settings.toml", "decks/../pin.json"):
            assert "cannot be the name" in refusal("packs", files={path: dict(facts_of(b"Soups"))})
        assert "b.csv holds no topics" in refusal("packs", empty, files={"topics/b.csv": dict(facts_of(empty))})
    assert (kit.home.settings.read_bytes(), kit.session.packs.packs()) == (before, [])


def test_the_command_names_what_it_lacks(tablekit, home, tmp_path):
    home.folder.mkdir(exist_ok=True)
    home.settings.write_text(settings_for(""))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        tablekit("floor", "--port", taken.getsockname()[1]).fails(1, "--port")
    (tmp_path / "url").write_text("http://me:hunter2@pi\n")
    tablekit("floor", "--url-file", tmp_path / "url").fails(2, "must start with mqtt://")
