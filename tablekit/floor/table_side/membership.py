"""The floor that this table has joined: its login, and where the floor was last found."""

import json
from contextlib import suppress
from dataclasses import replace

from tablekit.errors import BadInputError
from tablekit.floor.protocol import mdns
from tablekit.floor.protocol.pairing import Login
from tablekit.runtime.broker_url import Broker
from tablekit.storage.files import Home, write_safely
from tablekit.storage.notes import FORMAT, read_note


def joined_broker(home: Home) -> Broker | None:
    return read_note(home.membership, lambda note: broker_of(str(note["host"]), Login.model_validate(note)))


def broker_of(host: str, login: Login) -> Broker:
    return Broker(host, login.port, True, login.user, login.password, login.certificate)


def remember(home: Home, broker: Broker) -> None:
    """Raises BadInputError."""
    login = Login(user=broker.user, password=broker.password, port=broker.port, certificate=broker.certificate)
    write_safely(home.membership, json.dumps({"format": FORMAT, "host": broker.host, **dict(login)}).encode(), True)


def note_address(home: Home, broker: Broker) -> None:
    """So that the next start need not search for a floor that has moved."""
    if (known := joined_broker(home)) and known != broker and replace(known, host=broker.host) == broker:
        with suppress(BadInputError):
            remember(home, broker)


def elsewhere(broker: Broker, own_host: str) -> list[Broker]:
    """Where else its floor says that it is."""
    floors = (each for each in mdns.find_floors(own_host) if each.id == mdns.floor_id(broker.certificate))
    return [replace(broker, host=each.host) for each in floors if each.host != broker.host]
