"""The pages in Chromium, on a small phone."""

import re
import shutil
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tablekit.devices.camera import frame_of
from testbed.cafe import PIN, until
from tests.web.photos import photo_of
from tests.web.test_staff import PACK

expect.set_options(timeout=30_000)

KEEP_TO_ITSELF = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A browser trusts loopback as it does HTTPS. Under another name it treats the kit as it would on a café's network.
_NAMED = "--host-resolver-rules=MAP table.test 127.0.0.1, MAP * ~NOTFOUND"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*KEEP_TO_ITSELF, _NAMED])


@pytest.fixture
def page(browser, cafe):
    with page_at(browser, cafe.backend.address) as opened:
        yield opened


@contextmanager
def page_at(browser, address):
    """Fails the test on a script's error, on anything that the page's own policy blocks, or on an outside request."""
    address = address.replace("127.0.0.1", "table.test")
    with browser.new_context(base_url=address, viewport={"width": 320, "height": 640}) as context:
        opened, faults, home = context.new_page(), [], (address, "blob:")
        opened.on("pageerror", faults.append)
        opened.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        opened.on("request", lambda sent: sent.url.startswith(home) or faults.append(sent.url))
        yield opened
    assert faults == []


def assert_accessible(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320, f"{page.url} scrolls sideways"
    results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, results.generate_report()


@pytest.fixture
def choose(page, tmp_path):
    def pick(label, name, data):
        (tmp_path / name).write_bytes(data)
        page.get_by_label(label).set_input_files(tmp_path / name)

    return pick


def test_the_companion_follows_a_game_reads_a_hand_and_passes_axe(cafe, page, choose):
    page.goto("/companion")
    assert not page.evaluate("isSecureContext")
    log, hand = page.get_by_role("log"), page.get_by_role("status")
    cafe.play(lambda table: table.start("kumo", cards=2).lay(37, 83).press("a").flip(37))
    expect(log).to_contain_text("37")
    page.get_by_role("button", name="Describe the table").click()
    expect(log.locator("p").last).to_contain_text("Kumo no Ito.")

    choose("Photograph your cards", "notes.txt", b"notes")
    expect(hand).to_contain_text("not a photo")
    choose("Photograph your cards", "film.jpg", bytes(16_000_001))
    expect(hand).to_contain_text("the limit is 16 MB")
    large = photo_of("ito/57", "ito/12") + bytes(2_000_000)
    with page.expect_request("**/hand?*") as sent:
        choose("Photograph your cards", "hand.jpg", large)
    expect(hand).to_contain_text("2 cards, from the left: 57 and 12.")
    assert int(sent.value.all_headers()["content-length"]) < 1_000_000
    assert_accessible(page)


def test_a_secret_is_heard_and_not_shown_and_is_forgotten_with_its_round(cafe, page, choose):
    def is_in_sight():
        return hand.bounding_box()["width"] > 1

    cafe.play(lambda table: table.start("kumo", is_replay=False, players=2, hand=2).press("a"))
    page.goto("/companion")
    hand = page.get_by_role("status")
    page.get_by_label("Your seat").select_option("2")
    page.get_by_label("colour").select_option("blue")
    page.reload()
    expect(page.get_by_label("colour")).to_have_value("blue")
    with page.expect_request("**/hand?seat=2&colour=blue*"):
        choose("Photograph your cards", "hand.jpg", photo_of("ito/57"))
    expect(hand).to_contain_text("1 card: 57.You should hold 2 cards")
    assert not is_in_sight()
    page.get_by_role("button", name="Say them again").click()
    expect(hand).to_contain_text("57")
    assert not is_in_sight()
    page.get_by_role("button", name="Show them").click()
    assert is_in_sight()
    page.get_by_role("button", name="Hide them").click()
    assert not is_in_sight()
    cafe.play(lambda table: table.play_round(1, 2, 3, 4))
    expect(hand).to_have_text("The game has moved on, so your cards are forgotten. Photograph them again.")
    expect(page.get_by_role("button", name="Say them again")).to_be_hidden()
    choose("Photograph your cards", "hand.jpg", photo_of("ito/57"))
    expect(hand).to_contain_text("1 card: 57.")
    cafe.play(lambda table: table.clear())
    expect(hand).not_to_contain_text("57")
    cafe.home.pin.unlink()
    cafe.wait()
    expect(page.locator("#now")).to_have_text("The table is not answering. Trying again.")


def test_three_phones_play_a_round_and_no_hidden_number_reaches_any_of_them(browser, cafe):
    guests = {"Mika": ("Red", "a pony", 37), "Ken": ("Blue", "<b>a horse</b>", 64), "Jo": ("Green", "a whale", 83)}
    with ExitStack() as stack:
        phones, received = [stack.enter_context(page_at(browser, cafe.backend.address)) for _ in guests], []
        for phone, (name, (colour, *_)) in zip(phones, guests.items(), strict=True):
            phone.on(
                "response", lambda answer: "json" in answer.headers.get("content-type", "") and received.append(answer)
            )
            phone.goto("/seat#" + cafe.session.kiosk.join_address.partition("#")[2])
            phone.get_by_label("Your name").fill(name)
            phone.get_by_label(colour).check()
            assert_accessible(phone) if name == "Jo" else None
            phone.get_by_role("button", name="Join").click()
            expect(phone.get_by_role("heading", level=1)).to_have_text(name)
        cafe.play(lambda table: table.start("kumo", is_replay=False, players=3))
        for phone in phones[:2]:
            phone.locator("#topics button").first.click()
        for phone, (colour, clue, number) in zip(phones, guests.values(), strict=True):
            phone.get_by_label("Your clue").fill(clue)
            phone.get_by_role("button", name="Send").click()
            expect(phone.get_by_text("The table has it.")).to_be_visible()
            cafe.play(lambda table, number=number, colour=colour: table.lay(number, crystal=colour.lower()))
        assert_accessible(phones[0])
        # The last card is turned too early, so the kit knows its number.
        cafe.play(lambda table: table.flip(83, wait_s=3).flip(83))
        assert "<b>a horse</b> | Ken" in cafe.play(lambda table: table.screen)
        phones[2].get_by_role("button", name="Complete").click()
        until(lambda: cafe.play(lambda table: table.wait().events("locked")))
        cafe.play(lambda table: table.flip(37))
        for phone in phones:
            expect(phone.locator("#now")).to_contain_text("37")
        public = [cafe.phone().get(path).text for path in ("/companion", received[-1].json()["recap"])]
        public += [answer.text() for answer in received[:]]
        assert not re.search(r"(?<![\w-])(64|83)(?![\w-])", " ".join(public))
        cafe.play(lambda table: table.flip(64).flip(83))
        phones[1].get_by_role("link", name="Your evening so far").click()
        expect(phones[1].get_by_text("<b>a horse</b>").first).to_be_visible()
        assert_accessible(phones[1])
        phones[1].goto("/rules/rainbows")
        assert_accessible(phones[1])


def test_the_spectators_page_fills_a_television(cafe, page):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto("/")
    assert page.locator("#screen svg").bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}
    assert page.evaluate("document.documentElement.scrollHeight") == 1080
    expect(page.get_by_role("link")).to_have_count(0)


def test_a_spectator_follows_the_screen_and_is_told_when_it_is_lost(cafe, page):
    page.goto("/")
    cafe.play(lambda table: table.start("kumo", cards=2).lay(37, 83).press("a").flip(37, wait_s=2))
    expect(page.locator("#screen")).to_contain_text("37")
    assert page.evaluate("document.fonts.ready.then(fonts => fonts.check('1em Latin'))")
    assert_accessible(page)
    cafe.home.pin.unlink()
    cafe.wait()
    expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_staff_run_the_table_from_a_phone(cafe, page, choose):
    def open_tab(name):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_title(f"{name} · tablekit")
        assert_accessible(page)

    cafe.frame = frame_of(np.full((90, 160, 3), 120, np.uint8), 0)
    page.goto("/staff")
    assert_accessible(page)
    page.get_by_label("PIN").fill(PIN)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/staff")  # and for its script
    page.get_by_role("button", name="Show the camera's picture").click()
    expect(page.locator("#picture")).to_have_js_property("naturalWidth", 160)
    cafe.play(lambda table: cafe.session.health.report("buttons", "Button a is stuck down."))
    expect(page.locator("#health")).to_contain_text("stuck down")
    assert_accessible(page)

    cafe.play(lambda table: cafe.session.lose_sound(OSError("gone"), table.now_s))
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#health")).not_to_contain_text("sound")

    open_tab("Plays")
    open_tab("Settings")
    page.locator("#table-volume").fill("35")
    page.locator("#ito-hand").select_option("2")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert cafe.session.kiosk.settings["table"]["volume"] == 35
    assert cafe.session.kiosk.settings["ito"]["hand"] == 2

    open_tab("Topics")
    choose("text file", "huge.csv", bytes(5_000_001))
    expect(page.get_by_label("text file")).to_have_js_property(
        "validationMessage", "That file is too large: the limit is 5 MB."
    )
    choose("text file", "cakes.csv", PACK)
    page.get_by_role("button", name="Show the topics").click()
    expect(page.get_by_role("listitem")).to_contain_text("1 = dry · 100 = heavenly")
    assert_accessible(page)
    page.get_by_role("button", name="Add these topics").click()
    expect(page.get_by_role("status")).to_contain_text("Added cakes.csv.")
    page.get_by_label("paste the topics").fill("Soups\nTea")
    page.get_by_role("button", name="Show the topics").click()
    expect(page.get_by_role("listitem")).to_have_text(["Soups", "Tea"])
    page.get_by_role("link", name="Cancel").click()

    for saved, question in ((b"Mum\x92s cooking", "Which of these"), (b"Nr,Frage,wenig,viel\n1,a,b,c", "each column")):
        choose("text file", "unclear.csv", saved)
        page.get_by_role("button", name="Show the topics").click()
        expect(page.get_by_text(question)).to_be_visible()
        assert_accessible(page)
        page.get_by_role("link", name="Cancel").click()

    open_tab("Decks")
    open_tab("Reprints")
    page.locator("#ito-cards").fill("57")
    page.get_by_label("Red 2").check()
    picture = page.locator("label:has(:checked) img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    with page.expect_download() as pdf:
        page.get_by_role("button", name="Make the PDF").first.click()
    assert pdf.value.path().read_bytes().startswith(b"%PDF")

    open_tab("Backup")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download the backup").click()
    page.get_by_label("Backup file").set_input_files(saved.value.path())
    page.get_by_role("button", name="Check the backup").click()
    expect(page.get_by_role("heading", name="Restore this backup?")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Yes, replace them").click()
    expect(page.get_by_role("status")).to_contain_text("Restored")
