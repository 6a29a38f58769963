"""A café's network, made of network namespaces. Nothing in it can reach this machine's own networks."""

import ctypes
import os
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

_NEW_NETWORK, _EVERY_PROTOCOL = 0x40000000, 3


class Machine:
    """A thread in a namespace of its own. The threads and processes that it starts are there too."""

    def __init__(self):
        """Raises PermissionError for anyone but root."""
        self._thread = ThreadPoolExecutor(1)
        self.id = self.run(_enter_new_namespace)
        self.ip("link set lo up")

    def run(self, work, *arguments, **options):
        return self._thread.submit(work, *arguments, **options).result()

    def ip(self, *commands):
        self.run(subprocess.run, ["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def take_address(self, address):
        self.ip("address flush dev eth0", f"address add {address}/24 dev eth0", "link set eth0 up")

    def close(self):
        self._thread.shutdown()


class Network:
    """A switch, which keeps every packet that crosses it."""

    def __init__(self):
        self._switch, self._machines, self._packets = Machine(), [], []
        self._switch.ip("link add switch type bridge mcast_snooping 0", "link set switch up")
        self._tap = self._switch.run(socket.socket, socket.AF_PACKET, socket.SOCK_RAW, socket.htons(_EVERY_PROTOCOL))
        self._tap.settimeout(0.1)
        self._closing, self._capturing = threading.Event(), threading.Thread(target=self._capture)
        self._capturing.start()

    @property
    def capture(self):
        return b"".join(self._packets)

    def machine(self, address):
        self._machines.append(machine := Machine())
        port = f"port{len(self._machines)}"
        self._switch.ip(
            f"link add {port} type veth peer name eth0 netns {machine.id}", f"link set {port} master switch up"
        )
        machine.take_address(address)
        return machine

    def close(self):
        self._closing.set()
        self._capturing.join()
        for each in (self._tap, *self._machines, self._switch):
            each.close()

    def _capture(self):
        while not self._closing.is_set():
            with suppress(TimeoutError):
                self._packets.append(self._tap.recv(70_000))


def _enter_new_namespace():
    if ctypes.CDLL(None, use_errno=True).unshare(_NEW_NETWORK):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return threading.get_native_id()
