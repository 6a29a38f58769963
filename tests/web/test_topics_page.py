import re
from urllib.parse import urlencode

from tablekit.installed import GAMES
from tablekit.topics.packs import pack_files
from tests.web.test_staff import PACK


def answer(staff, page, **answers):
    fields = {"token": staff.token, "list": re.search(r'name="list" value="([^"]+)"', page.markup)[1], **answers}
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    return staff.send("POST", "/staff/topics/preview", urlencode(fields, doseq=True), form)


def test_an_unclear_list_is_asked_about_and_nothing_is_added_until_then(cafe, staff):
    saved = "Nr,Frage,wenig,viel\n1,Mum’s cooking,dull,wow".encode("cp1252")
    assert staff.upload("/staff/topics", "ours.csv", saved).status == 400
    page = staff.upload("/staff/topics/preview", "ours.csv", saved)
    encoding = re.search(r'value="([^"]+)" required>\s*<span><bdi>1,Mum’s', page.markup)[1]
    page = answer(staff, page, encoding=encoding)
    assert all(column in page.text for column in ("Nr 1", "Frage Mum’s cooking", "wenig dull", "viel wow"))
    assert "Choose one column" in answer(staff, page, encoding=encoding, role=["topic"] * 4).text
    page = answer(staff, page, encoding=encoding, role=["", "topic", "low", "high"], has_header="on")
    assert pack_files(cafe.home) == []
    staff.post("/staff/topics", {"key": page.key})
    assert (cafe.home.packs / "ours.csv").read_text("utf-8-sig") == "topic,low,high\nMum’s cooking,dull,wow\n"


def test_two_staff_preview_at_once_and_each_may_tap_twice(cafe, staff):
    phones = {"cakes.csv": staff, "tea.csv": cafe.staff()}
    keys = {name: phone.upload("/staff/topics/preview", name, PACK).key for name, phone in phones.items()}
    for name, phone in [*phones.items()] * 2:
        assert f"Added {name}." in phone.post("/staff/topics", {"key": keys[name]}).text
    assert [path.name for path in pack_files(cafe.home)] == [*phones]


def test_a_pack_is_viewed_and_downloaded_with_its_text_kept_as_text(staff):
    staff.upload("/staff/topics", "sums.csv", b"topic,low,high\n=1+1,<b>few,many")
    assert "<b>few" in staff.get("/staff/topics/view?name=sums.csv").text
    saved = staff.get("/staff/topics/download?name=sums.csv").body
    assert saved.decode("utf-8-sig") == "topic,low,high\n'=1+1,<b>few,many\n"
    assert "'=1+1" not in staff.upload("/staff/topics/preview", "again.csv", saved).text


def test_a_removed_pack_can_be_brought_back_and_is_then_switched_on(cafe, staff):
    staff.upload("/staff/topics", "cakes.csv", PACK)
    staff.post("/staff/topics/switch", {"off": "cakes.csv"})
    cafe.wait()
    assert "Remove cakes.csv?" in staff.get("/staff/topics/remove?name=cakes.csv").text
    for action, said in (("remove", "Removed"), ("bring-back", "Brought back")):
        for _ in range(2):
            assert f"{said} cakes.csv." in staff.post(f"/staff/topics/{action}", {"name": "cakes.csv"}).text
    cafe.wait()
    assert "cakes.csv" in [pack.id for pack in cafe.session.kiosk.packs_on_offer(GAMES["kumo"])]
