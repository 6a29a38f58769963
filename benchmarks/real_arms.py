"""Rounds of ito beneath filmed arms, through `tablekit replay`: python -m benchmarks.real_arms FOLDER

FOLDER holds tirada_1.mp4 to tirada_3.mp4, from github.com/MatiasEsteva/TUIA-PDI-TP3. They show an arm over green card,
so its outline and the light on each pixel can be keyed out, and our cards put beneath them.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from benchmarks.ledger import table
from tablekit.decks.ito.deck import DECK
from tablekit.devices.video import frames_of
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer
from tablekit.sim.surfaces import SURFACES
from tablekit.storage.decks import add_pictures
from tablekit.storage.files import Home
from tablekit.vision.watcher import Watcher
from testbed.designs import DESIGNS, art_of, learned_deck
from testbed.stills import ART, seeded

_SIZE, _PX_PER_MM, _FRAMES_PER_S = (1120, 640), 2.1, 30  # a hand in the clips, at half size, is 2.1 px/mm
_GREEN_CARD = np.s_[10:790, 30:520]
_FURTHEST = {1: 108, 2: 88, 3: 106}  # the frame of each clip from which the arm only draws back
_CARDS = 4
_ON_THE_ARM_PX = 10


@dataclass(frozen=True)
class Keyed:
    """One frame, turned so that the arm comes from below."""

    colour: np.ndarray
    arm: np.ndarray  # its share of each pixel
    light: np.ndarray  # as a share of the empty card's


@cache
def withdrawal(folder, clip):
    with av.open(str(folder / f"tirada_{clip}.mp4")) as video:
        pictures = [
            each.to_ndarray(format="bgr24") for n, each in enumerate(video.decode(video=0)) if n >= _FURTHEST[clip]
        ]
    halves = (cv2.resize(each, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)[_GREEN_CARD] for each in pictures)
    frames = [cv2.rotate(each, cv2.ROTATE_90_COUNTERCLOCKWISE).astype(np.float32) for each in halves]
    return [_keyed(frame, frames[-1]) for frame in frames]


def _keyed(frame, empty):
    _, green, red = cv2.split(frame)
    not_green = np.clip(((red + 3) / (green + 3) - 0.55) / 0.4, 0, 1)
    _, labels = cv2.connectedComponents((not_green > 0).astype(np.uint8))
    # The clips' dice are left out, unless they touch the arm.
    is_arm = np.isin(labels, list(set(labels[-1].tolist()) - {0}))
    weights = (cv2.dilate(not_green, np.ones((7, 7))) == 0) + np.float32(1e-4)
    light = cv2.blur(weights * (green + 1) / (empty[..., 1] + 1), (9, 9)) / cv2.blur(weights, (9, 9))
    frame[..., 1] = np.minimum(green, red)  # the card's green, on the arm's edge
    frame[..., 0] = np.minimum(frame[..., 0], red)
    rows, columns = np.ogrid[: len(light), : light.shape[1]]
    inside = np.clip(np.minimum(rows, np.minimum(columns, light.shape[1] - 1 - columns)) / 40, 0, 1)
    return Keyed(frame, not_green * is_arm, (1 + (light - 1) * inside).astype(np.float32))


def _placing(furthest, at_px, is_from_above, is_left_arm):
    """The 2 x 3 map that puts the hand's knuckles on a place."""
    rows, columns = (furthest.arm > 0.5).nonzero()
    is_hand = rows < rows.min() + 90 * _PX_PER_MM
    signs = np.array([-1 if is_left_arm else 1, -1 if is_from_above else 1])
    return np.hstack([np.diag(signs), (at_px - signs * (columns[is_hand].mean(), rows[is_hand].mean()))[:, None]])


def _beneath(scene, keyed, placing):
    colour, arm = (cv2.warpAffine(each, placing, _SIZE) for each in (keyed.colour, keyed.arm))
    light = cv2.warpAffine(keyed.light, placing, _SIZE, borderMode=cv2.BORDER_REPLICATE)
    lit = cv2.multiply(scene, cv2.merge([light] * 3), dtype=cv2.CV_32F)
    return cv2.convertScaleAbs(cv2.blendLinear(colour, lit, arm, 1 - arm)), arm > 0.5


def _round(folder, rng, renderer, numbers):
    """Yields each frame with the arm's mask, and None when "complete" is pressed. Cards change under the hand."""
    pieces = {0: Piece("ito/zero-a", Point(-205, 0))}
    backs = [
        Piece(f"ito/{n}", Point(-130 + 78 * place, rng.uniform(-8, 8)), rng.uniform(-6, 6), False)
        for place, n in enumerate(numbers)
    ]
    no_arm = np.zeros(_SIZE[::-1], bool)

    def wait(seconds):
        return ((renderer.shoot(list(pieces.values())), no_arm) for _ in range(round(seconds * _FRAMES_PER_S)))

    yield from wait(0.5)
    for piece in (*rng.sample(backs, len(backs)), *(replace(each, face_up=True) for each in backs)):
        frames = withdrawal(folder, rng.choice(list(_FURTHEST)))
        at_px = renderer.optics.project(np.array([piece.at]))[0]
        placing = _placing(frames[0], at_px, rng.random() < 0.5, rng.random() < 0.5)
        yield from (_beneath(renderer.shoot(list(pieces.values())), keyed, placing) for keyed in frames[::-1])
        pieces[piece.id] = piece
        yield from (_beneath(renderer.shoot(list(pieces.values())), keyed, placing) for keyed in frames)
        if len(pieces) > _CARDS and not piece.face_up:
            yield None
    yield from wait(1)


def _film(frames, path):
    """Writes the video and its presses, and returns the arm's mask in each frame, packed."""
    masks = []
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", _FRAMES_PER_S, options={"crf": "23", "preset": "veryfast", "threads": "1"})
        stream.width, stream.height = _SIZE
        for shot in frames:
            if shot is None:
                path.with_suffix(".csv").write_text(f"seconds,button\n{len(masks) / _FRAMES_PER_S:.2f},a\n")
            else:
                video.mux(stream.encode(av.VideoFrame.from_ndarray(shot[0], format="bgr24")))
                masks.append(np.packbits(shot[1]))
        video.mux(stream.encode(None))
    return masks


def _arm_counts(path, masks):
    """Frames with a whole hand in view and with an arm found there; the kit's arm points and those on the arm."""
    watcher, counts, last = Watcher(DECK.specs), np.zeros(4, int), None
    for frame in frames_of(path, None, lambda: watcher.interval_s):
        arms = watcher.watch(frame).arms
        mask = np.unpackbits(masks[round(frame.at_s * _FRAMES_PER_S)]).reshape(_SIZE[::-1])
        if mask.sum() > 8000 * _PX_PER_MM**2:
            counts[:2] += 1, any(arm.entry for arm in arms)
            if arms and arms != last:
                pixels = np.array([point for arm in arms for point in arm.points]) * _PX_PER_MM + np.array(_SIZE) / 2
                xs, ys = np.clip(pixels, 0, np.array(_SIZE) - 1).astype(int).T
                counts[2:] += len(xs), int(cv2.dilate(mask, np.ones((2 * _ON_THE_ARM_PX + 1,) * 2))[ys, xs].sum())
        last = arms
    return counts


def _scene(options, job):
    surface, design = job
    rng = seeded(options.purpose, *job)
    numbers = rng.sample(range(1, 101), _CARDS)
    optics = Optics(_SIZE, _PX_PER_MM, surface)
    renderer = Renderer([DECK], optics, rng.getrandbits(32), art_of(design) if design else ART)
    with TemporaryDirectory() as home:
        path = Path(home) / "round.mp4"
        masks = _film(_round(options.folder, rng, renderer, numbers), path)
        if design:
            add_pictures(Home(Path(home)), "bought", dict(learned_deck(design).pictures))
        command = [sys.executable, "-m", "tablekit", "replay", path, "--presses", path.with_suffix(".csv"), "--json"]
        command += ["--game", "kumo", "--cards", str(_CARDS), *["--deck", "bought"] * bool(design)]
        lines = subprocess.check_output(command, env=os.environ | {"TABLEKIT_HOME": home}).splitlines()
        events = [json.loads(line) for line in lines]
        rows = [event["teams"]["a"]["row"] for event in events if event["event"] == "result"]
        outcome = "right" if rows == [numbers] else "WRONG" if rows else "NONE"
        warnings = sum(event["event"] == "warning" for event in events)
        return outcome, warnings, np.zeros(4, int) if design else _arm_counts(path, masks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--purpose", default="figures", help="another word gives other rounds")
    parser.add_argument("--workers", type=int, help="processes; by default, one for each core")
    options = parser.parse_args()
    jobs = [(surface, design) for n, surface in enumerate(SURFACES) for design in (None, [*DESIGNS][n % len(DESIGNS)])]
    with ProcessPoolExecutor(options.workers) as pool:
        results = list(pool.map(partial(_scene, options), jobs))
    rows = [
        [
            surface,
            design or "printed",
            outcome,
            warnings,
            *(f"{100 * part / max(1, whole):.0f}" * (not design) for whole, part in counts.reshape(2, 2)),
        ]
        for (surface, design), (outcome, warnings, counts) in zip(jobs, results, strict=True)
    ]
    print(table(["table", "cards", "result", "warnings", "arm found, %", "points on the arm, %"], rows))


if __name__ == "__main__":
    main()
