from tests.kiosk import afternoon


def test_random_presses_cards_and_ticks_bring_no_crash_dead_end_or_spoiler():
    afternoon.run(sittings=25)
    assert afternoon.Afternoon.inputs > 2000
