"""Makes the manual's screenshots from the real screens and pages. Run it as: python -m scripts.screenshots"""

import shutil
import sys
import tempfile
from contextlib import ExitStack, closing
from importlib.metadata import EntryPoint
from io import BytesIO
from pathlib import Path

import pygame
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tablekit.decks.ito.topics import TOPICS
from tablekit.devices.screen.display import Canvas
from tablekit.engine.option import default_settings
from tablekit.engine.script import Shift
from tablekit.games.ito.rules.moves import ChooseTopic
from tablekit.geometry import Point
from tablekit.installed import DECKS, load
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.pages.compose import page_of
from tablekit.kiosk.services import Services
from tablekit.runtime.settings_sections import sections_for
from tablekit.sim.mouse_table import MouseTable
from tablekit.storage.files import Home
from tablekit.ui import page
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Group, Rect
from tablekit.ui.palette import WHITE
from testbed import gallery
from testbed.cafe import PIN, Cafe
from testbed.floor import FloorThread, Kit, settings_for
from testbed.ito_table import ItoTable
from testbed.mosquitto import Mosquitto
from testbed.story import Story

FOLDER = Path(__file__).parents[1] / "docs/pictures"
RIG = "Simulated table"
SCREEN_PX, PHONE_PX, GAP_PX = (600, 360), (360, 640), 12
CARDS = ("ito/back", "ito/57", "ito/8", "rainbows/green-1", "rainbows/sun-1", "rainbows/fog-skip-1")
# Each picture is some of the gallery's screens, side by side.
KIOSK = {
    "start": ("title kumo", "setup kumo"),
    "ito-laying": ("laying", "clues"),
    "ito-reveal": ("landed", "snapped"),
    "ito-result": ("out of place", "recap"),
    "niji": ("sand", "teams in true order"),
    "no-camera": ("typed out",),
    "rainbows": ("named seats 3", "close to winning"),
    "learning": ("lay a batch",),
    "staff-menu": ("staff", "deck check"),
}


def save(name, pictures, background="white", margin_px=0):
    width = sum(picture.width + GAP_PX for picture in pictures) - GAP_PX
    height = max(picture.height for picture in pictures)
    sheet, left = Image.new("RGB", (width + 2 * margin_px, height + 2 * margin_px), background), margin_px
    for picture in pictures:
        sheet.paste(picture, (left, (sheet.height - picture.height) // 2))
        left += picture.width + GAP_PX
    sheet.quantize(255, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def painted(drawing, background, units=(page.WIDTH, page.HEIGHT), size_px=SCREEN_PX, code="en"):
    surface = pygame.Surface(size_px)
    Canvas(units, language(code)).paint(surface, drawing, background)
    return Image.frombytes("RGB", size_px, pygame.image.tostring(surface, "RGB"))


def kiosk_screens():
    screens = dict(gallery.screens(rig=RIG))
    for name, wanted in KIOSK.items():
        save(name, [painted(screens[each].drawing, screens[each].background) for each in wanted])
    plain = screens["out"]
    bold = dict(gallery.screens(rig=RIG, large_text=True, high_contrast=True))["out"]
    save("access", [painted(bold.drawing, bold.background), painted(plain.drawing, plain.background, code="ja")])


def hush():
    sys.path.append(str(FOLDER.parents[1] / "examples/hush"))
    games = [*load([EntryPoint("hush", "hush:GAME", "")])[0].values()]
    table = Story(Kiosk(games, default_settings(sections_for(games)), Services())).wait()
    table.rig = RIG
    table.kiosk.start(games[0], {"players": 3}, table.now_s)
    for move in ("lay 40", "lay 12", "lay 88", "deal", "lay 8", "lay 31", "lay 57"):
        table.kiosk.play.referee.enter(table.kiosk.play.match.rules.parse(move))
    save("hush", [painted(table.wait().page.drawing, table.page.background)])


def simulated_table():
    window, table = MouseTable(DECKS, seed=0), ItoTable("kumo", is_replay=False, players=4).press("a")
    window.follow(table.kiosk, 0)
    cards = [piece for piece in window.table.pieces if piece.crystal]
    for place, card in enumerate(cards[:3]):
        window.table.apply(Shift(card.id, Point(-305 + 58 * place, -20)))
        table.lay(place, crystal=card.crystal)
    shown = page_of(table.take("zero-b").wait().kiosk, RIG, table.now_s)
    save("simulated-table", [painted(window.around(shown), shown.background, window.units, (1222, 470))])


def printed_cards():
    prints = {key: item for deck in DECKS for key, item in deck.prints.items()}
    pictures = []
    for item in (prints[key] for key in CARDS):
        paper = Rect(-item.width_mm / 2, -item.height_mm / 2, item.width_mm, item.height_mm, WHITE)
        size_px = (round(item.width_mm * 3.4), round(item.height_mm * 3.4))
        art = Group((paper, *item.art()), item.width_mm / 2, item.height_mm / 2)
        pictures.append(painted((art,), WHITE, (item.width_mm, item.height_mm), size_px))
    save("cards", pictures, "#8a5a38", margin_px=GAP_PX)


def photograph(tab):
    return Image.open(BytesIO(tab.screenshot()))


def sign_in(tab):
    tab.goto("/staff")
    tab.get_by_label("PIN").fill(PIN)
    tab.get_by_role("button", name="Sign in").click()


def one_kit(open_tab, folder):
    def play(table, topic, row):
        table.start("kumo", cards=len(row)).kiosk.play.referee.play(ChooseTopic(topic))
        table.play_round(*row).clear()

    with closing(Cafe(Home(folder / "kit"))) as cafe:
        for place in (6, 1, 6):
            cafe.play(lambda table, place=place: play(table, TOPICS[place], (12, 47, 80)))
        cafe.play(lambda table: table.lay(10, crystal="red").lay(55, crystal="blue").lay(40, crystal="green"))
        tab = open_tab(cafe.backend.address)
        tab.goto("/companion")
        cafe.play(lambda table: table.press("a").flip(10).flip(55))
        expect(tab.get_by_role("log")).to_contain_text("55")
        save("companion", [photograph(tab)])
        sign_in(tab)
        pictures = []
        for path in ("/staff", "/staff/plays", "/staff/topics"):
            tab.goto(path)
            pictures.append(photograph(tab))
        save("staff-pages", pictures)


def seats(open_tab, folder):
    with closing(Cafe(Home(folder / "seats"))) as cafe:
        tab, pictures = open_tab(cafe.backend.address), []
        cafe.play(lambda table: table.with_guests("Ken"))
        tab.goto(cafe.session.kiosk.join_address)
        tab.get_by_label("Your name").fill("Mika")
        tab.get_by_label("Blue").check()
        pictures.append(photograph(tab))
        tab.get_by_role("button", name="Join").click()
        cafe.play(lambda table: table.start("kumo", is_replay=False, players=2))
        tab.locator("#topics button").first.click()
        expect(tab.get_by_text("★")).to_be_visible()
        pictures.append(photograph(tab))
        cafe.play(
            lambda table: table.press("a").with_clues("a sleepy one").lay(12, crystal="red").lay(83, crystal="blue")
        )
        tab.get_by_label("Your clue").fill("the one with the moustache")
        tab.get_by_role("button", name="Send").click()
        expect(tab.get_by_text("The table has it.")).to_be_visible()
        pictures.append(photograph(tab))
        cafe.play(lambda table: table.press("a").flip_all())
        tab.get_by_role("link", name="Your evening so far").click()
        tab.wait_for_load_state()
        save("seats", [*pictures, photograph(tab)])


def many_tables(open_tab, folder):
    with ExitStack() as stack:
        broker = stack.enter_context(closing(Mosquitto(folder / "etc")))
        floor = stack.enter_context(closing(FloorThread(Home(folder / "floor"), broker.url("floor"))))
        settings = [settings_for(broker.url(number), f"Table {number + 1}") for number in range(2)]
        kits = [
            stack.enter_context(closing(Kit(Home(folder / f"kit-{n}"), None, text))) for n, text in enumerate(settings)
        ]
        kits[0].start()
        kits[1].call_staff()
        sign_in(tab := open_tab(floor.address))
        expect(tab.get_by_role("button", name="On my way")).to_be_visible()
        expect(tab.get_by_text("Kumo no Ito")).to_be_visible()
        save("floor", [photograph(tab)])


def main():
    kiosk_screens()
    hush()
    simulated_table()
    printed_cards()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        viewport = dict(zip(("width", "height"), PHONE_PX, strict=True))
        for pages in (one_kit, seats, many_tables):
            pages(lambda address: browser.new_page(base_url=address, viewport=viewport), Path(folder))


if __name__ == "__main__":
    main()
