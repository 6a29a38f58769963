from contextlib import ExitStack, closing

import pytest

from tablekit.storage.files import Home
from testbed.floor import FloorPhone, FloorThread, Kit, settings_for
from testbed.mosquitto import Mosquitto


@pytest.fixture
def broker(tmp_path, opened):
    return opened(Mosquitto(tmp_path / "etc"))


@pytest.fixture
def opened():
    """Closes what it is given when the test ends, last first."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def new_kit(broker, opened, tmp_path):
    """Asked for the same number again, it starts that kit again on the same folder."""

    def start(number=0, name=None, url=None, pin=None):
        home = Home(tmp_path / f"kit-{number}")
        new = settings_for(url or broker.url(number), f"Table {number + 1}" if name is None else name)
        return opened(Kit(home, pin, home.settings.read_text() if home.settings.exists() else new))

    return start


@pytest.fixture
def floor(broker, opened, home):
    return opened(FloorThread(home, broker.url("floor")))


@pytest.fixture
def staff(floor):
    return FloorPhone(floor.address)
