"""A floor, two kits and a phone, each on a machine of its own, with the default settings."""

import json

import pytest

from tablekit.floor.table_side.membership import joined_broker
from tablekit.storage.files import Home
from testbed.cafe import Phone, until
from testbed.floor import FloorCommand, FloorPhone, Kit
from testbed.network import Network
from tests.web.photos import photo_of

NEW_PIN = "9753186420"


def test_tables_pair_and_play_and_a_capture_holds_no_secret(opened, home, tmp_path):
    def visit():
        staff = FloorPhone("http://10.77.0.2:8081")
        for kit, name in zip(kits, ("By the window", "By the door"), strict=True):
            staff.accept(kit.ask_to_join(), name)
            kit.confirm_joining()
            kit.start()
            kit.finish(10, 20)
        until(lambda: len(staff.results()) == 2)
        staff.post("/staff/pin", {"pin": NEW_PIN})
        at_a_table, player = Phone("http://10.77.0.11:8080"), Phone("http://10.77.0.12:8080")
        until(lambda: kits[0].backend.pin.matches(NEW_PIN))
        assert (staff.sign_in(NEW_PIN).path, at_a_table.sign_in(NEW_PIN).path) == ("/staff", "/staff")

        assert "Kumo no Ito" in player.get("/screen.svg").text
        assert player.show(b"a photo").status == 403
        player.get("/companion")
        assert "57 and 12" in player.show(photo).text
        return staff, [cookie.partition("=")[2] for each in (staff, at_a_table) for cookie in each.cookie.split("; ")]

    try:
        network = opened(Network())
    except PermissionError:
        pytest.skip("Only root may make network namespaces.")
    counter, phone, photo = network.machine("10.77.0.2"), network.machine("10.77.0.100"), photo_of("ito/57", "ito/12")
    opened(counter.run(FloorCommand, home, options=(), settings=""))
    kits = [opened(network.machine(f"10.77.0.{n}").run(Kit, Home(tmp_path / str(n)), settings="")) for n in (11, 12)]
    staff, cookies = phone.run(visit)

    counter.take_address("10.77.0.3")
    staff.address = staff.address.replace("10.77.0.2", "10.77.0.3")
    kits[0].close()
    kits[0] = opened(network.machine("10.77.0.13").run(Kit, kits[0].home, None, kits[0].home.settings.read_text()))
    kits[0].start()
    kits[0].finish(30, 40)
    phone.run(until, lambda: len(staff.results()) == 3)
    assert joined_broker(kits[0].home).host == "10.77.0.3"

    passwords = json.loads((home.floor.folder / "logins.json").read_text()).values()
    secrets = (NEW_PIN, "pin=", *kits[0].backend.pin.hashed, *cookies, *passwords, "By the window", "57 and 12")
    assert (b"Kumo no Ito" in network.capture, b"_tablekit" in network.capture) == (True, True)
    assert [secret for secret in secrets if secret.encode() in network.capture] == []
    assert photo[2000:2032] not in network.capture
