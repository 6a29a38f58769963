import ast
import os
import re
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[2]


def test_a_built_wheel_holds_the_whole_package_and_works_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "-t", site, wheel], check=True
    )

    def files(root):
        return {path.relative_to(root) for path in root.glob("tablekit/**/*.*") if path.suffix != ".pyc"}

    assert files(site) == files(CHECKOUT)
    command = [site / "bin/tablekit", "score", "2", "1", "--json"]
    ran = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True
    )
    assert '"outs": 1' in ran.stdout


def test_the_lock_file_has_a_version_that_fits_every_dependency():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    locked = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", (CHECKOUT / "requirements.lock").read_text()))
    for wanted in map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())):
        assert wanted.specifier.contains(locked[wanted.name]), "run scripts/lock"


def test_no_module_imports_at_its_top_what_windows_lacks():
    unix_only = {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}
    for path in CHECKOUT.glob("tablekit/**/*.py"):
        top = ast.parse(path.read_bytes()).body
        names = {alias.name for node in top if isinstance(node, ast.Import) for alias in node.names}
        names |= {node.module for node in top if isinstance(node, ast.ImportFrom)}
        assert not names & unix_only, path
