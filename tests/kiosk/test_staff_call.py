from testbed.ito_table import ItoTable


def test_a_kit_with_no_broker_offers_no_call():
    assert "Call staff" not in ItoTable(None).press("back").screen
    assert "Call staff" not in ItoTable().press("back", held=True).screen


def test_a_guest_calls_from_the_title_and_is_told_the_truth_about_it():
    table = ItoTable(None)
    call = table.kiosk.staff_call
    call.is_offered = True
    assert "ask at the counter" in table.press("back").choose("Call staff").screen
    call.is_connected = True
    assert "have been called" in table.screen
    call.end()
    assert "have seen your call" in table.screen


def test_a_call_in_mid_game_keeps_its_time_until_it_is_cancelled():
    table = ItoTable()
    call = table.kiosk.staff_call
    call.is_offered = call.is_connected = True
    assert "0 cards laid" in table.table_menu("Call staff", "Done").screen
    first_s = call.since_s
    table.wait(5).table_menu("Call staff")
    assert call.since_s == first_s is not None
    assert table.choose("Cancel the call").kiosk.play
    assert call.since_s is None
