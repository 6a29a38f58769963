"""Makes the README's animation: a filmed reveal, beside the screen that the kit showed for each frame."""

from dataclasses import replace
from pathlib import Path

import pygame
from PIL import Image

from tablekit.decks.ito.topics import TOPICS
from tablekit.devices.screen.display import Canvas
from tablekit.engine.party import Clue, Party
from tablekit.engine.script import Flip, Lay, Piece, Push, Script, Wait
from tablekit.games.ito.rules.moves import ChooseTopic
from tablekit.games.ito.rules.owners import round_key
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.kiosk.pages.compose import page_of
from tablekit.runtime.replay import Replay
from tablekit.sim.film import film, some_room
from tablekit.ui import page
from tablekit.ui.buttons import Button
from tablekit.ui.catalogues import language
from tablekit.vision.watcher import Watcher

ROW = ((18, "red", -95), (54, "blue", -38), (55, "green", 14), (83, "violet", 72), (7, "yellow", 132))
GUESTS = {"Mika": "plain cheese", "Ken": "pineapple", "Jo": "fried egg", "Sam": "chocolate", "Ali": "basil"}
CAMERA_PX, SCREEN_PX = (560, 384), (640, 384)
FRAME_MS, LAST_FRAME_MS = 100, 3500


def frames():
    game = GAMES["kumo"]
    cards = [Piece(f"ito/{n}", Point(x, n % 7 - 30), n % 9 - 4, False, hue) for n, hue, x in ROW]
    flips = (act for card in cards for act in (Flip(card.id), Wait(1)))
    script = Script(
        (Piece("ito/zero-a", Point(-162, -28)),),
        (*map(Lay, cards), Wait(1), Push(Button.A), Wait(0.5), *flips, Wait(5)),
    )
    room = replace(some_room(0), size=(816, 560), px_per_mm=1.95, turn_deg=-2, noise=0)
    watcher, replay = Watcher(game.deck.specs), Replay(game, {"cards": len(ROW)})
    canvas, screen = Canvas((page.WIDTH, page.HEIGHT), language()), pygame.Surface(SCREEN_PX)
    replay.kiosk.play.match.play(ChooseTopic(TOPICS[6]), 0)
    party, key = Party(), round_key(replay.kiosk.play.match.state)
    for seat, ((_, hue, _), (name, clue)) in enumerate(zip(ROW, GUESTS.items(), strict=True), start=1):
        party = party.joined(name, hue).with_clue(Clue(key, seat, 0, clue))
    replay.kiosk.change_party(party)
    for frame, press in film(game.deck, script, room, seed=1):
        replay.expect([(frame.at_s, press)] if press else [])
        list(replay.see(watcher.watch(frame), frame.at_s))
        if replay.kiosk.play.match.state.locked:
            shown = page_of(replay.kiosk, "Simulated table", frame.at_s)
            canvas.paint(screen, shown.drawing, shown.background)
            picture = Image.new("RGB", (CAMERA_PX[0] + SCREEN_PX[0], SCREEN_PX[1]))
            picture.paste(Image.fromarray(frame.colour[:, :, ::-1]).resize(CAMERA_PX, Image.LANCZOS))
            picture.paste(Image.frombytes("RGB", SCREEN_PX, pygame.image.tostring(screen, "RGB")), (CAMERA_PX[0], 0))
            yield picture


def main():
    pictures = list(frames())
    # With one palette, each frame stores only what has changed.
    some = pictures[:: len(pictures) // 12]
    samples = Image.new("RGB", (pictures[0].width, len(some) * pictures[0].height))
    for row, picture in enumerate(some):
        samples.paste(picture, (0, row * picture.height))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    path = Path(__file__).parents[1] / "docs/pictures/reveal.gif"
    first.save(path, save_all=True, append_images=rest, duration=[FRAME_MS] * len(rest) + [LAST_FRAME_MS], loop=0)


if __name__ == "__main__":
    main()
