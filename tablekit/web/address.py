"""The address by which phones reach this machine, and listening on it."""

import socket
from ipaddress import IPv4Address

import ifaddr


def own_address() -> str | None:
    return next(iter(own_addresses()), None)


def own_addresses() -> list[str]:
    """Ethernet and Wi-Fi come before a container's or a VPN's address. There are none while there is no network."""
    found = [
        (not adapter.nice_name.lower().startswith(("en", "eth", "wl", "wi-fi")), address.is_link_local, address)
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4)
        if not address.is_loopback
    ]
    return [str(each[2]) for each in sorted(found, key=lambda each: (each[1], each[0]))]


def listen(host: str, port: int) -> socket.socket:
    """An empty host is every network. A name raises ValueError, since looking it up could stall the loop."""
    return socket.create_server((host and str(IPv4Address(host)), port))


def listen_anywhere(host: str, port: int) -> socket.socket:
    """On any free port, if that one is taken."""
    try:
        return listen(host, port)
    except OSError:
        return listen(host, 0)


def why_not_listening(error: OSError | ValueError) -> str:
    """The system's own words, without the address that Python adds to them."""
    return (error.strerror or "").split(" (")[0] if isinstance(error, OSError) else str(error)
