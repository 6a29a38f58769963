from contextlib import closing

import pytest

from testbed.cafe import Cafe


@pytest.fixture
def cafe(home):
    with closing(Cafe(home)) as opened:
        yield opened


@pytest.fixture
def staff(cafe):
    return cafe.staff()
