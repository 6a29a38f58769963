import ast
import re
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from tests.install import as_installed

CHECKOUT = Path(__file__).parents[2]


def test_a_built_wheel_holds_the_whole_package_and_works_outside_the_checkout(tmp_path, monkeypatch):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "-t", site, wheel], check=True
    )

    def files(root):
        return {path.relative_to(root) for path in root.glob("tablekit/**/*.*") if path.suffix != ".pyc"}

    assert files(site) == files(CHECKOUT)
    monkeypatch.setenv("PYTHONPATH", str(site))
    kit = as_installed.Installed([site / "bin/tablekit"], tmp_path)
    # Playing every game is slow, and is left to scripts/check-installer.
    as_installed.numerals(kit)
    as_installed.pages(kit)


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
