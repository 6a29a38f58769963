"""The installer's `--floor`. scripts/check-installer runs the whole of it."""

import re
import subprocess
import sys
import tomllib

import pytest

from tablekit.runtime.broker_url import broker_at
from tests.install.test_systemd import FOLDER, PROGRAM

UNIT = (FOLDER / "tablekit-floor.service").read_text()


def test_each_table_gets_a_line_of_its_own_which_later_runs_keep(tablekit, tmp_path):
    def lines(*options):
        printed = tablekit("set-up-broker", "--etc", tmp_path / "etc", *options).stdout
        return [broker_at(tomllib.loads(line)["url"]) for line in re.findall(r"(?m)^url.*", printed)]

    first = lines()
    assert len({each.user for each in first}) == len({each.password for each in first}) == 6
    more = lines("--tables", 8)
    assert (more[:6], len(more)) == (first, 8)
    files = [path for path in (tmp_path / "etc").rglob("*") if path.is_file()]
    assert [path.name for path in files if path.stat().st_mode & 0o077] == ["tablekit.conf"]
    assert [path.name for path in files if first[0].password in path.read_text()] == ["logins.json"]
    (tmp_path / "etc/tablekit/logins.json").write_text('{"floor": ')
    tablekit("set-up-broker", "--etc", tmp_path / "etc").fails(2, "logins.json cannot be read")


@pytest.mark.parametrize("count", ["0", "501", "six", "6 7"])
def test_the_installer_refuses_a_wrong_count_of_tables(count):
    done = subprocess.run([FOLDER / "install", "--floor", *count.split()], capture_output=True, text=True)
    assert (done.returncode, done.stderr.split(". ")[0]) == (2, "TABLES is a number from 1 to 500")


def test_the_unit_is_sound_and_hardened_and_its_options_exist(tablekit, tmp_path):
    (unit := tmp_path / "tablekit-floor.service").write_text(UNIT.replace(PROGRAM, sys.executable))
    for check in (("verify", "--recursive-errors=no"), ("security", "--offline=true", "--threshold=20")):
        verdict = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
        assert verdict.returncode == 0, verdict.stderr + verdict.stdout
    arguments = re.search(r"(?m)^ExecStart=\S+ (.*)", UNIT)[1].split()
    tablekit(*arguments).fails(2, "Cannot open ${CREDENTIALS_DIRECTORY}/url")
