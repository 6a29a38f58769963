"""The unit and the scripts beside it. scripts/check-installer runs the installer itself."""

import configparser
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "systemd"
UNIT = (FOLDER / "tablekit.service").read_text()
PROGRAM = "/opt/tablekit/current/venv/bin/tablekit"


def setting(key):
    return " ".join(re.findall(rf"(?m)^{key}=(.*)", UNIT))


def analyze(folder, unit, *command):
    """The program must exist, so this Python stands in for it."""
    (folder / "tablekit.service").write_text(unit.replace(PROGRAM, sys.executable))
    return subprocess.run(["systemd-analyze", *command, folder / "tablekit.service"], capture_output=True, text=True)


def test_systemd_accepts_the_unit_and_would_notice_a_misspelt_key(tmp_path):
    verify = ("verify", "--recursive-errors=no")
    verdict = analyze(tmp_path, UNIT, *verify)
    assert verdict.returncode == 0, verdict.stderr
    assert analyze(tmp_path, UNIT.replace("WatchdogSec", "WatchDogSec"), *verify).returncode != 0


def test_the_unit_is_hardened(tmp_path):
    verdict = analyze(tmp_path, UNIT, "security", "--offline=true", "--threshold=20")
    assert verdict.returncode == 0, verdict.stdout


def test_the_hardening_leaves_the_devices_in_reach():
    assert [key for key in ("PrivateDevices", "ProtectClock", "DeviceAllow", "ProcSubset") if setting(key)] == []
    assert "AF_NETLINK" in setting("RestrictAddressFamilies")
    assert setting("WorkingDirectory") == f"/run/{setting('RuntimeDirectory')}"


def test_it_is_watched_and_started_again_for_ever():
    assert (setting("Type"), setting("Restart"), setting("StartLimitIntervalSec")) == ("notify", "always", "0")
    assert int(setting("WatchdogSec")) > 0


def test_the_units_options_are_ones_that_run_has(tablekit):
    program, *arguments = setting("ExecStart").split()
    assert (program, arguments[0]) == (PROGRAM, "run")
    assert tablekit(*arguments, "--help").returncode == 0


def test_the_unit_the_command_and_the_installer_agree_on_the_data():
    data = f"/var/lib/{setting('StateDirectory')}"
    assert f"TABLEKIT_HOME={data} " in setting("Environment")
    assert f"data={data}\n" in (FOLDER / "tablekit").read_text()
    assert f"DATA={data}\n" in (FOLDER / "install").read_text()


def test_the_service_user_may_power_off_and_nothing_else():
    rules = (FOLDER / "50-tablekit.rules").read_text()
    assert re.findall(r'subject\.user == "(\w+)"', rules) == [setting("User")]
    allowed = re.findall(r'action\.id == "org\.freedesktop\.(.*?)"', rules)
    assert allowed == ["login1.power-off", "login1.power-off-multiple-sessions"]


@pytest.mark.parametrize(
    ("name", "section", "settings"),
    [("logind", "Login", {"NAutoVTs": "0", "ReserveVT": "0"}), ("journald", "Journal", {"Storage": "volatile"})],
)
def test_the_installer_changes_systemds_settings_and_an_uninstall_undoes_that(name, section, settings):
    file, installer = configparser.ConfigParser(), (FOLDER / "install").read_text()
    file.read(FOLDER / f"{name}.conf")
    assert {key: file[section][key] for key in settings} == settings
    (variable,) = re.findall(rf"(\w+)=/etc/systemd/{name}\.conf\.d/", installer)
    assert f'place {name}.conf "${variable}"' in installer
    assert re.search(rf'rm -rf "\$UNIT".*"\${variable}"', installer)


def test_the_installer_refuses_an_unknown_option():
    done = subprocess.run([FOLDER / "install", "--unistall"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.split(". ")[0]) == (2, "There is no option --unistall")


def boot(card, serial_number):
    """Returns the host name that the kernel was given, if any."""
    (card / "proc/device-tree/serial-number").write_text(f"{serial_number}\0")
    (kernel := card / "proc/sys/kernel/hostname").write_text("")
    subprocess.run([FOLDER / "name-host", card], check=True)
    return kernel.read_text().strip()


@pytest.fixture
def card(tmp_path):
    for folder in ("etc", "opt/tablekit", "proc/device-tree", "proc/sys/kernel"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "etc/hostname").write_text("tablekit\n")
    (tmp_path / "etc/hosts").write_text("127.0.0.1\tlocalhost\n127.0.1.1\ttablekit\n")
    return tmp_path


def test_each_pi_has_a_lasting_name_of_its_own_even_with_a_copied_card(card):
    first, written = boot(card, "10000000a1"), (card / "etc/hostname").stat()
    assert re.fullmatch("tablekit-[0-9a-f]{6}", first)
    assert (boot(card, "10000000a1"), (card / "etc/hostname").stat().st_mtime_ns) == (first, written.st_mtime_ns)
    second = boot(card, "10000000a2")
    assert first != second == (card / "etc/hostname").read_text().strip()
    assert (card / "etc/hosts").read_text() == f"127.0.0.1\tlocalhost\n127.0.1.1\t{second}\n"


@pytest.mark.parametrize("name", ["window", "tablekit-cafe01"])
def test_a_name_that_the_owner_chose_is_left_alone(card, name):
    boot(card, "10000000a1")
    (card / "etc/hostname").write_text(f"{name}\n")
    assert (boot(card, "10000000a1"), (card / "etc/hostname").read_text()) == ("", f"{name}\n")


@pytest.fixture
def installed(tmp_path):
    """The command as the installer places it, on a machine where whatever needs root only says what it was asked."""
    tools, data = tmp_path / "bin", tmp_path / "data"
    script = (FOLDER / "tablekit").read_text().replace(PROGRAM, str(tools / "program"))
    programs = {
        "tablekit": script.replace("/var/lib/tablekit", str(data)).replace("/run/systemd/system", str(tmp_path)),
        "program": f'exec {sys.executable} -m tablekit "$@"',
        "id": "echo 0",
        "chown": "true",
        "systemctl": 'echo "systemctl $*"',
        "runuser": 'echo "as $2" && shift 3 && exec "$@"',
    }
    for folder in (tools, data):
        folder.mkdir()
    for name, text in programs.items():
        (tools / name).write_text(f"#!/usr/bin/env bash\n{text}\n")
        (tools / name).chmod(0o755)

    def run(*args):
        told = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}
        return subprocess.run([tools / "tablekit", *args], cwd=tmp_path, env=told, capture_output=True, text=True)

    return run


def test_a_pack_added_on_an_installed_kit_goes_to_the_services_data(installed, tmp_path):
    (tmp_path / "our packs").mkdir()
    (tmp_path / "our packs/soups.csv").write_text("topic,low,high\nSoups,thin,thick\n")
    assert installed("topics", "our packs/soups.csv").stdout.startswith("Soups")
    assert installed("topics", "--add", "our packs/soups.csv").stdout.startswith("as tablekit\nSoups")
    assert [path.name for path in (tmp_path / "data/topics").glob("*.csv")] == ["soups.csv"]


def test_only_a_command_that_needs_the_devices_pauses_the_table(installed, tmp_path):
    (tmp_path / "batch.jpg").touch()
    checked = installed("deck-check", "batch.jpg")
    assert (checked.stdout, checked.stderr) == ("", "batch.jpg is empty.\n")
    assert installed("doctor", "--rig", "no-such-rig").stdout.splitlines() == [
        "systemctl stop tablekit",
        "as tablekit",
        "systemctl start --no-block tablekit",
    ]


def test_a_report_is_of_the_services_data_and_lands_where_it_was_asked_for(installed, tmp_path):
    for folder in ("data/recordings", "to send"):
        (tmp_path / folder).mkdir()
    (tmp_path / "data/recordings/game.mp4").write_text("film")
    (tmp_path / "data/settings.toml").write_text('[table]\nname = "Window"\n')
    done = installed("report", "--recording=recordings/game.mp4", "to send/first.zip", "--yes")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "systemctl start --no-block tablekit")
    with zipfile.ZipFile(tmp_path / "to send/first.zip") as report:
        assert b"Window" in report.read("settings.toml") and report.read("recording/game.mp4") == b"film"
