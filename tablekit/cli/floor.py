import logging
import signal
import socket
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tablekit.errors import BadInputError, KitError

_PORT = 8081  # beside a kit's own pages


def floor(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = _PORT,
    url_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the broker's URL here, and not in settings.toml.")
    ] = None,
) -> None:
    """Serve one page for all of a café's tables."""
    from tablekit.floor.pages.app import make_floor_app
    from tablekit.floor.server.floor import Floor
    from tablekit.installed import GAMES
    from tablekit.runtime.broker_url import broker_at
    from tablekit.runtime.settings_sections import settings_file
    from tablekit.storage.files import Home, locked, read_bytes
    from tablekit.storage.text import decode
    from tablekit.web.kit.address import own_address
    from tablekit.web.server import serve

    logging.basicConfig(format="%(message)s")
    home, games = Home.find(), list(GAMES.values())
    settings, fault = settings_file(home, games).load()
    url = decode(read_bytes(url_file, 2000), str(url_file)) if url_file else str(settings["mqtt"]["url"])
    if not (url or url_file):
        raise BadInputError(fault or f"The floor needs a broker. In {home.settings}, set url under [mqtt].")
    broker, host, stopping = broker_at(url), str(settings["web"]["address"]), threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    with locked(home.floor), _listen(host, port) as listener, closing(Floor(games, home, broker)) as opened:
        address = f"http://{host or own_address() or 'localhost'}:{listener.getsockname()[1]}"
        print(f"The floor page is at {address}", flush=True)
        if not opened.pin.is_set:
            print("Nobody can sign in until a PIN is set with `tablekit pin`.", flush=True)
        serve(make_floor_app(opened), listener, stopping)


def set_up_broker(
    tables: Annotated[int | None, typer.Option(min=1, max=500)] = None,
    etc: Annotated[Path, typer.Option()] = Path("/etc"),
) -> None:
    """The installer's step: write Mosquitto's files, and print each table's line."""
    from tablekit.floor.protocol.access import HOME_ASSISTANT, is_table_login
    from tablekit.floor.server import broker_setup
    from tablekit.runtime.broker_url import Broker
    from tablekit.web.kit.address import own_address

    logins, host = broker_setup.set_up_broker(etc, tables), own_address() or f"{socket.gethostname()}.local"
    print("Give each table, this one too, a line of its own. Paste it into the table's staff page, under")
    print("Settings > Many tables, or put it under [mqtt] in its /var/lib/tablekit/settings.toml.\n")
    for number, user in enumerate(filter(is_table_login, logins), 1):
        print(f'url = "{Broker(host, broker_setup.PORT, False, user, logins[user]).url()}"  # table {number}')
    print(f"\nHome Assistant signs in as {HOME_ASSISTANT}, with the password {logins[HOME_ASSISTANT]}")
    print(f"The floor page is at http://{host}:{_PORT}")
    print("Have the router keep this address for this machine.")


def _listen(host: str, port: int) -> socket.socket:
    from tablekit.web.kit.address import listen, why_not_listening

    try:
        return listen(host, port)
    except ValueError:
        raise BadInputError(f"In settings.toml, address under [web] must be an IPv4 address, not {host}.") from None
    except OSError as error:
        cause = why_not_listening(error)
        raise KitError(f"The floor page cannot start on port {port}: {cause}. Choose another with --port.") from None
