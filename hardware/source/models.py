"""Renders the 3D parts as STL files, beside their sources."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from hardware.source.files import FOLDER

HEADER_BYTES = 80


class Model(NamedTuple):
    name: str
    source: str
    settings: tuple[str, ...]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.stl"

    @property
    def header(self) -> bytes:
        """Says what it was made from, since OpenSCAD's output is not the same from one version to the next."""
        made_from = (FOLDER / self.source).read_text(encoding="utf-8") + " ".join(self.settings)
        return f"tablekit {hashlib.sha256(made_from.encode()).hexdigest()}".encode().ljust(HEADER_BYTES)

    @property
    def is_fresh(self) -> bool:
        return self.path.exists() and self.path.read_bytes().startswith(self.header)

    def render(self) -> None:
        if not shutil.which("openscad"):
            raise SystemExit("OpenSCAD is missing. Install it: sudo apt install openscad")
        with tempfile.TemporaryDirectory() as folder:
            made = Path(folder, "part.stl")
            options = ["--hardwarnings", "--export-format", "binstl", *(f"-D{each}" for each in self.settings)]
            done = subprocess.run(["openscad", *options, "-o", made, FOLDER / self.source], capture_output=True)
            if done.returncode or re.search(rb"Simple: *no", done.stderr):
                raise SystemExit(f"{self.name} did not render as a solid: {done.stderr.decode()}")
            self.path.write_bytes(self.header + made.read_bytes()[HEADER_BYTES:])


_ONE_BUTTON = ('buttons=["A"]', "buzzer_diameter=0")
MODELS = (
    Model("camera-plate", "camera-mount.scad", ('part="plate"',)),
    Model("camera-plate-hq", "camera-mount.scad", ('part="plate"', 'camera="hq"')),
    Model("camera-saddle", "camera-mount.scad", ('part="saddle"',)),
    Model("button-box-lid", "button-box.scad", ('part="lid"',)),
    Model("button-box-tray", "button-box.scad", ('part="tray"',)),
    Model("player-box-lid", "button-box.scad", ('part="lid"', *_ONE_BUTTON)),
    Model("player-box-tray", "button-box.scad", ('part="tray"', *_ONE_BUTTON)),
)
