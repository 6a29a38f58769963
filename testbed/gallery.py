"""Every screen of the kiosk. To look at them: python -m testbed.gallery DIR"""

import argparse
from pathlib import Path
from types import SimpleNamespace

from tablekit.decks.ito.specs import SPECS
from tablekit.engine.topic import Topic
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.kiosk.activities.qr_code import CameraCode
from tablekit.kiosk.camera_list import CameraList, OfferedCamera
from tablekit.kiosk.flow.deck_menus import box_walk
from tablekit.kiosk.flow.first_run import first_run_menu
from tablekit.kiosk.learning.box_screen import Seen
from tablekit.library_output import quiet_libraries
from tablekit.table.frame import CameraFindings
from tablekit.table.learned_deck import learnable
from tablekit.ui import page
from tablekit.ui.catalogues import language
from tablekit.ui.message import msg
from tablekit.ui.palette import HUES
from testbed.ito_table import ItoTable, with_no_camera
from testbed.rainbows_table import CORE, RainbowsTable
from testbed.scripted import acted
from testbed.story import Story, new_kiosk


def _menus(styled):
    pin = SimpleNamespace(is_set=True, check=lambda typed: typed == "1", wait_s=lambda: 0)
    table = styled(ItoTable(None, kiosk=new_kiosk(pin=pin, shut_down=print)))
    table.kiosk.has_pages = True
    for game in GAMES.values():
        yield f"title {game.id}", table
        yield f"setup {game.id}", table.press("a")
        table.choose("How to play")
        for index in range(len(game.lessons)):
            if game.id != "kumo" and game.lessons[index] in GAMES["kumo"].lessons:
                table.press("a")
                continue
            yield f"lesson {game.id} {index}", table
            table.press("a")
        if game.id in ("kumo", "rainbows"):
            yield f"house rules {game.id}", table.choose("House rules")
            table.press("back")
        table.press("back", "b")
    yield "players", table.press("a").choose("Players")
    yield "too many cards", table.choose("14", "Cards each", "Cards each")
    yield "settings", table.press("back", "back")
    yield "companion with no network", table.choose("Join with a phone")
    table.kiosk.activity.address = "http://192.168.100.100:8080/seat#KQXMPTRD"
    yield "companion", table
    yield "pin", table.press("a").choose("Staff", "1")
    cameras = table.kiosk.cameras = CameraList()
    yield "staff", table.choose("OK")
    yield "looking for cameras", table.choose("Camera")
    cameras.is_looking = False
    yield "no cameras", table
    cameras.offered = (
        OfferedCamera(msg("Camera stream"), "192.168.1.20:8080", True),
        OfferedCamera(msg("Camera {number}", number=0), "Integrated Camera, 1280 x 720", False),
        OfferedCamera(msg("Camera {number}", number=2), "USB Camera, 1920 x 1080", False),
    )
    yield "cameras", table
    table.press("back")
    yield "games on", table.choose("Which games")
    table.press("back").choose("Calibration")
    yield "calibration with no cards", table
    corners = tuple(Point(*corner) for corner in ((0.05, 0.1), (0.95, 0.1), (0.95, 0.9), (0.05, 0.9)))
    table.kiosk.activity.findings = CameraFindings(9, 2.2, 0.3, 200, 0, (Point(0.3, 0.4),), corners, Point(980, 530))
    yield "calibration with glare", table
    yield "decks", table.press("back").choose("Deck check")
    yield "deck check", table.choose("ito: number").lay(1).flip(1).press("a")
    yield "shut down", table.press("back", "back").choose("Shut down")


def _learning(styled):
    table = styled(ItoTable(None, kiosk=new_kiosk()))
    table.kiosk.learned_decks = {"ito 1": frozenset(spec.id for spec in learnable(SPECS)), "Rainbow box": frozenset()}
    yield "which cards", table.press("a").choose("Cards")
    yield "remove a deck", table.choose("Remove ito")
    yield "lay the back", table.press("back").choose("Learn a bought")
    walk = table.kiosk.activity
    walk.finish(None)
    yield "look at the back", table
    yield "lay a batch", table.press("a")
    walk.finish(msg("{card} looks too like {other} to be told from it.", card="ito/9", other="ito/6"))
    yield "batch refused", table
    walk.finish(None)
    yield "look over a batch", table.press("b", "b")
    yield "lay one again", table.press("hourglass")
    for _ in range(5):
        walk.finish(None)
        table.press("a")
    yield "deck learned", table


def _first_run(styled):
    table = styled(ItoTable(None, kiosk=new_kiosk()))
    kiosk = table.kiosk
    kiosk.open_menu(first_run_menu(kiosk))
    yield "first run", table
    yield "which camera", table.press("a")
    kiosk.begin(CameraCode())
    kiosk.activity.address = "http://192.168.100.100:8080/camera#0123456789abcdef"
    yield "camera code", table
    kiosk.begin(box_walk(kiosk, GAMES["kumo"].deck))
    yield "show the box", table
    seen = Seen(dict.fromkeys(("ito/back", "ito/zero-a", "ito/zero-b"), b""), CameraFindings(1, 2.2, 0.3, 200, 0))
    kiosk.activity.finish([seen, seen], None)
    yield "look at the box", table


def _ito(styled):
    table = styled(ItoTable("kumo", is_replay=False, players=5))
    yield "topics", table.wait()
    yield "oath", table.put("oath", "ito/oath", 0, 250).wait()
    yield "topic card", table.press("b").put("topic", "ito/topic-4", 200, 250).wait(11)
    yield "no tile", table.press("a").take("zero-a").wait(3)
    table.put("zero-a", "ito/zero-a", -400, -80).press("hourglass")
    for number, hue in ((10, "red"), (55, "blue"), (56, "green"), (40, "yellow")):
        table.lay(number, crystal=hue)
    yield "laying", table
    yield "refused", table.press("a").wait()
    yield "locked", table.lay(70, crystal="violet").press("a")
    yield "moved", table.take(10).put(10, "ito/back", 200, -80).wait(2)
    yield "out", table.put(10, "ito/back", -336, -80).wait().flip(10).flip(55).flip(56).flip(40).wait()
    yield "table menu", table.press("back", held=True)
    yield "description", table.choose("Describe")
    yield "entry", table.table_menu("Enter the next")
    yield "typing one card", table.type(7)
    table.press("back", "back")
    yield "failure", table.choose("61 to 70", "70").wait(2)
    table.now_s += 1000
    yield "idle", table.wait()
    table.kiosk.report("camera", msg("The camera is missing or has stopped. Check its cable."))
    table.has_camera, table.now_s = False, 10.0 * (table.now_s // 10 + 1)
    yield "no camera", table.press("a")

    table = styled(ItoTable("level-up", is_replay=False, players=14, hand=2)).press("a")
    yield "long row", table.lay(*range(1, 16)).lay(*range(16, 29), team="b").press("a").flip_all().flip(16).wait()
    yield "level cleared", table.flip(*range(17, 29)).wait(2)

    table = styled(ItoTable("niji", is_replay=False, players=9)).press("a")
    yield "uneven teams", table
    yield "sand", table.lay(10, 55, 56, 40, 70).press("a").lay(3, 9, team="b").wait(20)
    yield "grace", table.lay(20, 21, team="b").wait(40)
    yield "draw", table.wait(5).flip_all().flip_all("b").wait(5)
    table = styled(ItoTable("niji", is_replay=False, players=10, hand=3)).press("a")
    yield (
        "long teams",
        table.lay(*range(15, 0, -1)).lay(*range(86, 101), team="b").press("a", "b").flip_all().flip(86, 87).wait(),
    )


def _evening(styled):
    table = styled(ItoTable(None))
    yield "packs", table.press("a").choose("Topics")
    table.press("back").choose("Start").press("a")
    for number, hue in ((30, "red"), (55, "blue"), (57, "green"), (12, "yellow")):
        table.lay(number, crystal=hue)
    table.press("a").flip_all().wait(4.6)
    yield "sliding", table
    yield "true order", table.wait(2)
    yield "more players", table.table_menu("Players")
    table.choose("8").clear().press("a").play_round(*range(10, 90, 10))
    yield "what a row", table.wait(2)
    table.table_menu("Players", "3").clear().press("a").play_round(8, 41, 77)
    yield "perfect row", table.wait(2)
    yield "missed by one", table.clear().press("a").play_round(8, 42, 41).wait(6)
    table.table_menu("Quit", "Yes").press("a", "b", "b", "a").choose("Start with").clear().press("a")
    table.lay(5, 9, 7, 80).lay(20, 30, 40, 50, team="b").press("a", "b").flip_all().flip_all("b")
    yield "teams in true order", table.wait(6)
    yield "recap", table.table_menu("Quit", "Yes")
    yield "staff packs", table.press("b", "back").choose("Staff", "Which topic")
    yield "passed over", styled(RainbowsTable()).press("b")


def _guests(styled):
    table = styled(ItoTable(None)).with_guests("Mika", "Ken", "Alexandrina", "さくら")
    table.kiosk.has_pages, table.kiosk.join_address = True, "http://192.168.100.100:8080/seat#KQXMPTRD"
    yield "title with a code", table
    yield "names", table.press("a").choose("Names")
    yield "add a name", table.choose("Add a name").type("Jo")
    yield "one guest", table.choose("OK", "5")
    table.choose("Remove this").press("back").choose("Start")
    topic = Topic("Things that Ken would carry up a mountain", "left in the car", "strapped to his chest")
    table.kiosk.change_party(table.kiosk.context.evening.party.with_topic(1, topic).with_vote(2, topic))
    yield "votes", table.wait()
    yield "topic", table.press("a").wait()
    row = {90: "a pony", 12: "one sock", 20: "his grandmother's second-best teapot", 30: "おにぎり"}
    for number, hue in zip(row, HUES, strict=False):
        table.lay(number, crystal=hue.id)
    yield "named row", table
    yield "clues", table.with_clues(*row.values())
    yield "first card", table.press("a").wait()
    yield "landed", table.flip(90).wait(1)
    yield "snapped", table.flip(12).wait(1)
    yield "out of place", table.flip(20).flip(30).wait(2)
    table.table_menu("Players", "9").clear().choose("Other topics").press("a")
    table.with_guests(*["Ann", "Ben", "Cleo", "Dev", "Eve"])
    for number, hue in zip(range(20, 101, 10), (*HUES, None, None), strict=True):
        table.lay(number, crystal=hue and hue.id)
    yield "many clues", table.with_clues(*row.values(), *row.values())
    yield "a hundred", table.press("a").flip(*range(20, 90, 10)).flip(90).flip(100).wait(0.5)
    yield "many in order", table.wait(6)
    table.table_menu("Quit", "Yes").press(
        "hourglass"
    ).kiosk.activity.address = "http://192.168.100.100:8080/recap/0123456789abcdefghijkl"
    yield "recap code", table
    for players in (3, 6):
        table = styled(RainbowsTable(players=players)).with_guests(
            *["Mika", "Alexandrina", "Ken", "さくら", "Jo", "Eve"][:players]
        )
        yield f"named seats {players}", table.combo(*CORE).discard("red-1")
    yield "close to winning", styled(RainbowsTable()).with_guests("Mika", "Ken").nearly_won(2)


def _ito_with_no_camera(styled):
    table = styled(with_no_camera("kumo", players=5))
    yield "laying unseen", table.press("hourglass").wait(3)
    yield "keypad", table.press("a")
    yield "typed out", table.enter(10, 55, 40).wait(1).type(5)
    yield "typed twice", table.type(5)
    yield "typed result", table.type(70).type(99).wait(2)
    table = styled(with_no_camera("niji", players=8))
    yield "sand unseen", table.press("b").wait(20)
    yield "typed teams", table.wait(46).enter(10, 55, 56, 40, 3).wait(1)
    yield "not laid", table.choose("Not laid").wait(1)
    table = styled(with_no_camera("level-up", players=14, hand=2))
    yield "typed long row", table.press("a").enter(*range(11, 30), 2).wait(1)


def _other_games(styled):
    """The first screen with each kind of news or question, in a game by simulated players."""
    for game in (game for game in GAMES.values() if game.deck.id != "ito"):
        values, script = game.simulation.script(1)
        seen = set()
        for table in acted(styled(Story()).start(game.id, **values), script):
            headline = table.kiosk.menu.menu.title if table.kiosk.menu else table.kiosk.play.view().headline
            if (kind := getattr(headline, "id", "")) not in seen:
                seen.add(kind)
                yield f"{game.id} {len(seen)}", table


def _untidy_rainbows(styled):
    table = styled(RainbowsTable(players=3))
    yield "who is next", table.play("fog-skip-1").discard("red-1")
    yield "who misses a turn", table.stop()
    for players in (2, 4, 6):
        table = styled(RainbowsTable(players=players)).combo(*CORE).play("storm-shuffle-1")
        yield f"storm {players}", table
        yield f"after a storm {players}", table.discard("red-1")
    table = styled(RainbowsTable()).discard("red-1", "green-1", "blue-1", "red-1")
    yield "revised", table
    table.take("red-1").wait(13)
    yield "no pile", table
    yield "has a player won", styled(RainbowsTable()).nearly_won(2).play("storm-shuffle-1").stop()


def screens(rig=Story.rig, **settings):
    def styled(table):
        table.rig = rig
        table.kiosk.change_settings("table", settings)
        return table

    for part in (
        _first_run,
        _menus,
        _learning,
        _ito,
        _evening,
        _guests,
        _ito_with_no_camera,
        _other_games,
        _untidy_rainbows,
    ):
        for name, table in part(styled):
            yield name, table.page


def main():
    quiet_libraries()
    from tablekit.devices.screen.display import Canvas

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--size", default="800x480")
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--contrast", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    canvas = Canvas((page.WIDTH, page.HEIGHT), language(options.language))
    for count, (name, shown) in enumerate(screens(large_text=options.large, high_contrast=options.contrast)):
        path = options.folder / f"{count:03}-{name.replace(' ', '-')}.png"
        canvas.save(shown.drawing, tuple(map(int, options.size.split("x"))), path, shown.background)


if __name__ == "__main__":
    main()
