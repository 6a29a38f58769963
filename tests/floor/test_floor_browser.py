"""The floor page in Chromium, on a small phone."""

from playwright.sync_api import expect

from testbed.cafe import PIN, until
from tests.web import test_browser
from tests.web.test_browser import assert_accessible

browser = test_browser.browser


def test_staff_run_the_floor_from_a_phone(browser, broker, floor, new_kit):
    def open_tab(name):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_title(f"{name} · tablekit")

    with test_browser.page_at(browser, floor.address) as page:
        page.add_init_script("OscillatorNode.prototype.stop = () => window.tones = -~window.tones")
        page.goto("/")
        page.get_by_label("PIN").fill(PIN)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text("There is no table yet")).to_be_visible()

        markup = "<img src=x onerror=alert(1)>" + "W" * 32
        kits = [new_kit(number, name) for number, name in enumerate(("Table 10", "Table 2", markup))]
        expect(page.get_by_role("heading", level=2)).to_have_text([markup, "Table 2", "Table 10"])
        card = page.locator(f"#table-{broker.table_ids[0]}")
        kits[1].call_staff()
        expect(page).to_have_title("(1) Tables · tablekit")
        page.get_by_role("button", name="On my way").focus()
        kits[0].start()
        kits[0].play(lambda table: table.lay(60, 30, 90).press("a").flip(60))
        expect(card).to_contain_text("60 was turned over")
        expect(page.get_by_role("button", name="On my way")).to_be_focused()
        kits[2].close()
        expect(page.get_by_text("Not answering")).to_be_visible()
        assert_accessible(page)
        page.get_by_role("button", name="On my way").click()
        until(lambda: kits[1].session.kiosk.staff_call.since_s is None)

        open_tab("Settings")
        page.locator("#table-volume").fill("35")
        page.get_by_role("button", name="Save and send to every table").click()
        open_tab("Topics")
        page.get_by_label("paste the topics").fill("Soups\nTea")
        page.get_by_role("button", name="Show the topics").click()
        page.get_by_role("button", name="Send these topics to every table").click()
        open_tab("Tables")
        expect(card.locator("dd")).to_have_text(["taken", "taken"])
        expect(page.locator(f"#table-{broker.table_ids[2]} dd")).to_have_text(["waiting"] * 2)
        open_tab("Set-up")
        kits[1].call_staff()
        expect(page).to_have_title("(1) Set-up · tablekit")
        page.wait_for_function("() => window.tones >= 3")
        assert_accessible(page)
        page.get_by_role("button", name="On my way").click()
        expect(page).to_have_title("Set-up · tablekit")
        page.get_by_role("link", name=f"Remove: {markup}").click()
        page.get_by_role("button", name="Yes, remove it").click()
        open_tab("Tables")
        expect(page.get_by_role("heading", level=2)).to_have_count(2)

        open_tab("Plays")
        with page.expect_download() as export:
            page.get_by_role("link", name="Export every result").click()
        assert export.value.path().read_text().strip().endswith(",table,table_id,table_is_behind")
        open_tab("Tables")
        floor.close()
        expect(page.locator("#lost")).to_contain_text("The floor is not answering")
