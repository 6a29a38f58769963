"""The place of each card in a fan. A card that is upside down shows no corner code, and leaves only a wider step."""

from collections.abc import Sequence

import numpy as np

_ALIKE = 1.4  # the most by which two steps of one card each differ
_TWO_STEPS = (1.72, 2.3)
_ROOM_FOR_ANOTHER_MM = 22  # twice what shows of a card in a tight fan
_FEWEST_TO_TRUST = 4  # equal steps, before wide ones are believed to hide nothing


def places_in_fan(steps_mm: Sequence[float]) -> list[int | None]:
    """From 1, given the steps between the cards that were read. They are None from the first step that is unclear."""
    single = [step for step in steps_mm if step < _ALIKE * min(steps_mm)]
    unit = float(np.median(single))
    is_known = unit < _ROOM_FOR_ANOTHER_MM or len(single) >= _FEWEST_TO_TRUST
    places: list[int | None] = [1]
    for step in steps_mm:
        is_double = _TWO_STEPS[0] < step / unit < _TWO_STEPS[1] and len(single) >= _FEWEST_TO_TRUST - 1
        is_clear = is_known and (step in single or is_double)
        places.append(places[-1] + 1 + is_double if places[-1] and is_clear else None)
    return places
