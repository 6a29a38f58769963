import os

# Before numpy and pygame load: the test workers already fill the cores, and there is no screen or speaker.
os.environ.update(OPENBLAS_NUM_THREADS="1", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from tablekit.storage.files import Home

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLEKIT_HOME", str(tmp_path / "home"))
    return Home(tmp_path / "home")


class Ran(subprocess.CompletedProcess):
    @property
    def lines(self):
        assert self.returncode == 0, self.stderr
        return [json.loads(line) for line in self.stdout.splitlines()]

    def fails(self, status, *causes):
        """One plain message that names the cause."""
        assert (self.returncode, len(self.stderr.splitlines())) == (status, 1), self.stderr
        assert all(cause in self.stderr for cause in causes), self.stderr


@pytest.fixture(scope="session")
def tablekit():
    """Runs the command as a user would."""

    def run(*args, **options):
        command = [sys.executable, "-m", "tablekit", *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        return Ran(command, done.returncode, done.stdout, done.stderr)

    return run
