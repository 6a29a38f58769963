"""Serves one Flask application over HTTP and HTTPS, held to the limits and kept off the disk."""

import asyncio
import logging
import math
import socket
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from flask import Flask

from tablekit.web import limits, secure

_NOTICE_STOP_S, _RENEW_S = 0.25, 10.0
_Message = dict[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]


class _Gate:
    """Takes in a whole body before Flask sees it, so that a stalled upload holds none of Flask's few threads.

    A request that is refused goes on with no body, for Flask to say why in the page's language.
    """

    def __init__(self, app: Any) -> None:
        self.active_s: dict[object, float] = {}  # when each connection's last request ended
        # An answer is queued whole, so that a slow reader holds no thread either. An export is too large for that.
        self._whole: Any = WSGIMiddleware(app, limits.THREADS, send_queue_size=0)
        self._streamed: Any = WSGIMiddleware(app, workers=2, send_queue_size=2)
        self._held_bytes = 0

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        chunks: deque[bytes] = deque()
        size, is_gone = 0, False

        async def read() -> int | None:
            nonlocal size
            while True:
                try:
                    message = await asyncio.wait_for(receive(), limits.IDLE_S)
                except TimeoutError:
                    return 408
                if message["type"] != "http.request":
                    raise ConnectionError
                chunks.append(chunk := message.get("body", b""))
                size, self._held_bytes = size + len(chunk), self._held_bytes + len(chunk)
                if size > limits.most_body_bytes(scope["path"]):
                    return 413
                if size > limits.FORM_BYTES and self._held_bytes > limits.ALL_BODIES_BYTES:
                    return 503
                if not message.get("more_body"):
                    return None

        async def replay() -> _Message:
            return {"type": "http.request", "body": chunks.popleft() if chunks else b"", "more_body": bool(chunks)}

        async def answer(message: _Message) -> None:
            nonlocal is_gone
            if refusal and "headers" in message:
                message["headers"] = [*message["headers"], (b"connection", b"close")]
            try:
                if not is_gone:
                    await asyncio.wait_for(send(message), limits.IDLE_S)
            except (TimeoutError, OSError):
                is_gone = True

        self.active_s[scope["client"]] = math.inf
        try:
            with suppress(ConnectionError):
                refusal = _refusal(scope) or await read()
                headers = [
                    each for each in scope["headers"] if each[0] not in (b"content-length", b"transfer-encoding")
                ]
                headers.append((b"content-length", b"%d" % (0 if refusal else size)))
                flask = self._streamed if scope["path"] in limits.EXPORTS else self._whole
                await flask({**scope, "headers": headers, secure.REFUSAL: refusal}, replay, answer)
        finally:
            self._held_bytes -= size
            self.active_s[scope["client"]] = time.monotonic()

    def close(self) -> None:
        for flask in (self._whole, self._streamed):
            flask.executor.shutdown(wait=False, cancel_futures=True)


def _refusal(scope: _Message) -> int | None:
    """From the request's head alone."""
    is_exposed = secure.is_exposed(scope["path"], scope["scheme"] == "https", (scope["client"] or [""])[0])
    if is_exposed and scope["method"] not in ("GET", "HEAD"):
        return 403
    return (
        413 if int(dict(scope["headers"]).get(b"content-length", 0)) > limits.most_body_bytes(scope["path"]) else None
    )


def serve(app: Flask, site: secure.Site, stopping: threading.Event) -> None:
    """Not on the main thread, where uvicorn would take over the signals."""
    # It would log every request that is not HTTP.
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    app.extensions["site"] = site
    asyncio.run(_serve(_Gate(app), site, stopping))


async def _serve(gate: _Gate, site: secure.Site, stopping: threading.Event) -> None:
    def start(listener: socket.socket, **options: Any) -> tuple[uvicorn.Server, asyncio.Task[None]]:
        config = uvicorn.Config(
            gate,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=limits.CONNECTIONS,
            timeout_keep_alive=limits.IDLE_S,
            timeout_graceful_shutdown=1,
            h11_max_incomplete_event_size=16_000,
            **options,
        )
        server = uvicorn.Server(config)
        return server, asyncio.create_task(server.serve([listener]))

    running = [start(site.plain), start(site.secure, ssl_context_factory=lambda *_: site.certificates.context)]
    renewed_s = time.monotonic()
    while not (stopping.is_set() or any(task.done() for _, task in running)):
        await asyncio.sleep(_NOTICE_STOP_S)
        _close_silent([server for server, _ in running], gate)
        if time.monotonic() - renewed_s > _RENEW_S:
            renewed_s = time.monotonic()
            site.certificates.renew_if_due()
    for server, _ in running:
        server.should_exit = True
    _close_silent([server for server, _ in running], gate, idle_s=0)
    await asyncio.gather(*(task for _, task in running))
    gate.close()


def _close_silent(servers: list[uvicorn.Server], gate: _Gate, idle_s: float | None = None) -> None:
    """uvicorn has no limit on how long a connection may take to send its request."""
    now_s, idle_s = time.monotonic(), limits.IDLE_S if idle_s is None else idle_s
    connections: list[Any] = [each for server in servers for each in server.server_state.connections]
    gate.active_s = {each.client: gate.active_s.get(each.client, now_s) for each in connections}
    for each in (each for each in connections if now_s - gate.active_s[each.client] >= idle_s):
        each.transport.abort()
