from tablekit.engine.event import event_json
from tablekit.engine.party import Clue
from tablekit.games.ito.rules.owners import round_key
from tablekit.runtime.recorded_presses import as_recorded
from tablekit.ui.buttons import Button, Press
from tablekit.ui.catalogues import language
from tablekit.web.kit.description import description
from testbed.ito_table import ItoTable
from testbed.rainbows_table import RainbowsTable


def test_names_are_entered_moved_and_removed_at_the_table_and_are_not_recorded():
    table = ItoTable(None).press("a").choose("Names", "Add a name", "J", "O", "E").press("back").choose("OK")
    table.choose("Add a name").type("jo")
    assert as_recorded(Press(Button.A), table.kiosk) is None
    assert "Jo is at the table already" in table.press("a").screen
    table.type("sé").press("a").choose("2", "Move up")
    assert table.kiosk.context.evening.party.names == ("josé", "Jo")
    assert table.choose("1", "Remove this").kiosk.context.evening.party.names == ("Jo",)


def test_chasing_rainbows_calls_players_by_name_but_programs_get_none():
    table = RainbowsTable().with_guests("Mika", "<b>{Ken}").discard("red-1")
    assert "<b>{Ken}, your turn" in table.screen
    assert "Mika holds 7 cards" in " ".join(map(language().say, description(table.kiosk)))
    table.play("fog-skip-1").discard("day-1").stop()
    assert "Ken" not in str([event_json(*each) for each in table.log])


def test_a_clue_is_told_with_its_number_and_two_cards_wait_until_both_are_down():
    table = ItoTable(is_replay=False, players=2, hand=2).press("a").with_guests("Mika", "Ken").with_clues("an ant")
    kiosk = table.kiosk
    kiosk.change_party(kiosk.context.evening.party.with_clue(Clue(round_key(kiosk.play.match.state), 1, 1, "a pony")))
    assert "an ant" not in table.lay(4, crystal="red").screen
    table.lay(20, crystal="orange").lay(83, crystal="red").lay(90, crystal="orange")
    assert "Mika's card is now in place 3 of 3." in table.said
    assert "an ant | Mika" in table.screen and "a pony | Mika" in table.screen
    table.press("a").flip(4).flip(20).flip(83)
    assert table.said[-2:] == ["Mika: a pony…", "83. In order!"]


def test_a_shared_colour_names_nobody():
    table = ItoTable(cards=2).with_guests("Mika")
    table.kiosk.change_party(table.kiosk.context.evening.party.joined("Ken", "red"))
    assert "Red" in table.lay(5, crystal="red").screen and "Mika" not in table.screen


def test_a_card_that_a_guest_has_called_theirs_stays_theirs_as_others_go_in_before_it():
    table = ItoTable(cards=3).with_guests("Mika").put("own", "ito/back", -280, -80).wait()
    kiosk = table.kiosk
    kiosk.change_party(
        kiosk.context.evening.party.with_clue(Clue(round_key(kiosk.play.match.state), 1, 0, "", ("a", 0)))
    )
    table.put("other", "ito/back", -335, -80).wait()
    assert kiosk.context.evening.party.clues[0].place == ("a", 1)


def test_a_grid_takes_digits_and_the_down_key():
    table = ItoTable(None).press("a").choose("Players").type(12).press("a")
    assert table.kiosk.table_values(table.kiosk.games[0])["players"] == 12
    table.choose("Players").type(3).kiosk.press(Press(Button.B, is_vertical=True), table.now_s)
    assert table.press("a").kiosk.table_values(table.kiosk.games[0])["players"] == 8
