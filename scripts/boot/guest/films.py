"""Renders what libcamera's virtual camera shows. A film starts again whenever the kit does."""

import shutil
from pathlib import Path

import cv2

from tablekit.decks.ito.deck import DECK
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer

FOLDER = Path("/films")
ROW = (12, 47, 33, 80)
SIZE, FRAMES_PER_S, FRAMES_A_PICTURE = (640, 384), 4, 4
# For each film: how many cards are face up, and for how many seconds.
FILMS = {"opening": ((0, 70), (1, 230)), "ending": ((1, 45), (4, 555))}
# libcamera refuses a path that ends in a link, hence the dot.
CAMERA = f"""%YAML 1.1
---
"Virtual0":
  supported_formats:
  - {{width: {SIZE[0]}, height: {SIZE[1]}, frame_rates: [{FRAMES_PER_S}, {FRAMES_PER_S}]}}
  frames:
    path: "{FOLDER}/showing/."
  model: "virtual"
"""


def main():
    renderer = Renderer([DECK], Optics(size=SIZE, px_per_mm=1.6, surface="felt"), seed=1)
    shutil.rmtree(FOLDER, ignore_errors=True)
    for name, scenes in FILMS.items():
        (FOLDER / name).mkdir(parents=True)
        shown = []
        for turned, seconds in scenes:
            cards = [Piece(f"ito/{n}", Point(60 * at - 70, 0), face_up=at < turned) for at, n in enumerate(ROW)]
            picture = FOLDER / f"{turned}-turned.jpg"
            if not picture.exists():
                cv2.imwrite(str(picture), renderer.shoot([Piece("ito/zero-a", Point(-140, 0)), *cards]))
            shown += [picture] * (seconds * FRAMES_PER_S // FRAMES_A_PICTURE)
        for count, picture in enumerate(shown):
            (FOLDER / name / f"{count}.jpg").hardlink_to(picture)
    (FOLDER / "showing").symlink_to("opening")
    camera_file = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
    camera_file.parent.mkdir(parents=True, exist_ok=True)
    camera_file.write_text(CAMERA)


if __name__ == "__main__":
    main()
