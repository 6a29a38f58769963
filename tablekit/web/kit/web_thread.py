import socket
import threading
from ipaddress import IPv4Address

from tablekit.web.backend import Backend


class WebThread:
    """Runs the web server until it is told to stop."""

    def __init__(self, backend: Backend, listener: socket.socket) -> None:
        self.host, self.port = listener.getsockname()
        self.is_on_every_network = IPv4Address(self.host).is_unspecified
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self._run, args=(backend, listener), name="web", daemon=True)
        self.thread.start()

    def _run(self, backend: Backend, listener: socket.socket) -> None:
        with listener:
            # Flask is slow to load, so it is imported on this thread, and only if the pages are served.
            from tablekit.web.app import make_app
            from tablekit.web.server import serve

            serve(make_app(backend), listener, self.stopping)
