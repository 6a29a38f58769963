"""The installer's `--floor`. scripts/check-installer runs the whole of it."""

import re
import subprocess
import sys

from tests.install.test_systemd import FOLDER, PROGRAM

UNIT = (FOLDER / "tablekit-floor.service").read_text()


def test_the_unit_is_sound_and_hardened_and_its_options_exist(tablekit, tmp_path, home):
    (unit := tmp_path / "tablekit-floor.service").write_text(UNIT.replace(PROGRAM, sys.executable))
    for check in (("verify", "--recursive-errors=no"), ("security", "--offline=true", "--threshold=20")):
        verdict = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
        assert verdict.returncode == 0, verdict.stderr + verdict.stdout
    arguments = re.search(r"(?m)^ExecStart=\S+ (.*)", UNIT)[1].split()
    home.folder.mkdir()
    home.settings.write_text('[web]\naddress = "nowhere"\n[mqtt]\nurl = "mqtt://a-tables:login@127.0.0.1"\n')
    tablekit(*arguments).fails(2, "address under [web]")
