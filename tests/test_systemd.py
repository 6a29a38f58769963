"""The unit and the scripts beside it. scripts/check-installer runs the installer itself."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.once
FOLDER = Path(__file__).parents[1] / "systemd"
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


def test_the_installer_refuses_an_unknown_option():
    done = subprocess.run([FOLDER / "install", "--unistall"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.split(". ")[0]) == (2, "There is no option --unistall")
