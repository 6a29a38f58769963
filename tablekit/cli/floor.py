import logging
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from tablekit.errors import BadInputError, KitError

_PORT, _SECURE_PORT, _BROKER_PORT = 8081, 8444, 8883
_ANNOUNCES_S = 2.0


def floor(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = _PORT,
    secure_port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="For HTTPS.")] = _SECURE_PORT,
    broker_port: Annotated[int, typer.Option(metavar="N", min=1, max=65535, help="Of its own broker.")] = _BROKER_PORT,
    url_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read another broker's URL here, and not in settings.toml.")
    ] = None,
    own_broker: Annotated[bool, typer.Option("--own-broker", help="Run its own, whatever the settings say.")] = False,
) -> None:
    """Serve one page for all of a café's tables. With no broker in the settings, it runs its own."""
    from tablekit.floor.pages.app import make_floor_app
    from tablekit.floor.protocol import mdns
    from tablekit.floor.server.floor import Floor
    from tablekit.floor.server.own_broker import OwnBroker
    from tablekit.installed import GAMES
    from tablekit.runtime.broker_url import broker_at
    from tablekit.runtime.settings_sections import settings_file
    from tablekit.storage.files import Home, locked, read_bytes
    from tablekit.storage.text import decode
    from tablekit.web.address import listen_anywhere, own_address
    from tablekit.web.certificates import Certificates
    from tablekit.web.secure import Site, fingerprint
    from tablekit.web.server import serve

    logging.basicConfig(format="%(message)s")
    home, games = Home.find(), list(GAMES.values())
    settings, fault = settings_file(home, games).load()
    url = decode(read_bytes(url_file, 2000), str(url_file)) if url_file else str(settings["mqtt"]["url"])
    if fault and not (url or own_broker):
        raise BadInputError(fault)
    other = broker_at(url) if (url or url_file) and not own_broker else None
    host, stopping = str(settings["web"]["address"]), threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    with locked(home.floor), ExitStack() as stack:
        plain, secure = (
            stack.enter_context(_listen(host, port)),
            stack.enter_context(listen_anywhere(host, secure_port)),
        )
        site = Site(plain, secure, Certificates(home.floor.certificates))
        broker = other or stack.enter_context(closing(OwnBroker(home.floor, host, broker_port)))
        opened = stack.enter_context(closing(Floor(games, home, broker)))
        name = mdns.floor_id(broker.certificate)
        announcement = stack.enter_context(closing(mdns.Announcement(name, host, site.secure_port)))
        print(
            f"The floor page is at http://{host or own_address() or 'localhost'}:{plain.getsockname()[1]}", flush=True
        )
        print(f"Its certificate's fingerprint is {fingerprint(site.certificates.in_use)}.")
        print(f"That of the one for phones to install is {fingerprint(site.certificates.authority)}.", flush=True)
        if not opened.cafe.pin.is_set:
            print("Nobody can sign in until a PIN is set with `tablekit pin`.", flush=True)
        with ThreadPoolExecutor(1) as server:
            serving = server.submit(serve, make_floor_app(opened), site, stopping)
            serving.add_done_callback(lambda _: stopping.set())
            announcement.refresh()
            while not stopping.wait(_ANNOUNCES_S):
                announcement.refresh()
            serving.result()


def _listen(host: str, port: int) -> socket.socket:
    from tablekit.web.address import listen, why_not_listening

    try:
        return listen(host, port)
    except ValueError:
        raise BadInputError(f"In settings.toml, address under [web] must be an IPv4 address, not {host}.") from None
    except OSError as error:
        cause = why_not_listening(error)
        raise KitError(f"The floor page cannot start on port {port}: {cause}. Choose another with --port.") from None
