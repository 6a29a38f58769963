"""Finding a floor on the local network."""

import socket
import time
from contextlib import closing, suppress
from ipaddress import IPv4Address
from typing import NamedTuple

from zeroconf import Error, ServiceBrowser, ServiceInfo, Zeroconf

from tablekit.floor.protocol.pairing import digest_of
from tablekit.web.address import own_addresses

_SERVICE = "_tablekit._tcp.local."
_LISTENS_S = 1.5


class Found(NamedTuple):
    """A floor, as it says that it is. Only its certificate proves that."""

    id: str
    host: str
    secure_port: int


def floor_id(certificate: str) -> str:
    return digest_of(certificate)[:12]


def addresses_for(host: str) -> list[str]:
    """`host` is the address in the settings. A kit that keeps to loopback sends nothing to the network."""
    with suppress(ValueError):
        return [] if IPv4Address(host).is_loopback else [host]
    return own_addresses()


def find_floors(host: str) -> list[Found]:
    if not (addresses := addresses_for(host)):
        return []
    names: set[str] = set()
    with suppress(OSError, Error), closing(Zeroconf(addresses)) as network:
        ServiceBrowser(network, _SERVICE, [lambda name, **_: names.add(name)])
        time.sleep(_LISTENS_S)
        services = filter(None, (network.get_service_info(_SERVICE, name, 1000) for name in sorted(names)[:8]))
        return [
            Found(each.name.partition(".")[0], address, each.port or 0)
            for each in services
            for address in each.parsed_addresses()
        ]
    return []


class Announcement:
    """Says where the floor is. `refresh` follows a change of address."""

    def __init__(self, floor_id: str, host: str, secure_port: int) -> None:
        self._id, self._host, self._port = floor_id, host, secure_port
        self._addresses: list[str] = []
        self._network: Zeroconf | None = None

    def refresh(self) -> None:
        if (addresses := addresses_for(self._host)) != self._addresses:
            self.close()
            packed = list(map(socket.inet_aton, addresses))
            service = ServiceInfo(
                _SERVICE, f"{self._id}.{_SERVICE}", self._port, addresses=packed, server=f"{self._id}.local."
            )
            with suppress(OSError, Error):
                if addresses:
                    self._network = Zeroconf(addresses)
                    self._network.register_service(service, cooperating_responders=True)
                self._addresses = addresses

    def close(self) -> None:
        if self._network:
            self._network.close()
        self._network, self._addresses = None, []
