import pytest

from benchmarks import clumsy


@pytest.mark.parametrize("seed", range(5))
def test_a_clumsy_game_from_faulty_sightings(seed):
    outcome = clumsy.play("tests", seed, clumsy.FaultyCamera)
    assert (outcome.is_right, outcome.warnings) == (True, [])


def test_a_clumsy_game_on_a_checked_cloth_under_a_knocked_camera():
    outcome = clumsy.play("tuning", 18, clumsy.RenderedCamera, size=(1440, 810), px_per_mm=1.38, blur_px=0.8)
    assert (outcome.is_right, outcome.warnings) == (True, [])
