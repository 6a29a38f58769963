"""A phone's camera app: a real MJPEG server on loopback."""

import base64
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import av
import cv2
import numpy as np

PASSWORD = "s3cret"
LOOSE_FRAMINGS = {
    "no-length": (b"--next\r\nContent-Type: image/jpeg\r\n\r\n", b"\r\n"),
    "no-first-boundary": (b"Content-Type: image/jpeg\r\nContent-Length: LENGTH\r\n\r\n", b"\r\n--next\r\n"),
    "no-line-break": (b"--next\r\nContent-Type: image/jpeg\r\n\r\n", b""),
}


def plain(level):
    return np.full((120, 160, 3), level, np.uint8)


class Phone(ThreadingHTTPServer):
    """Sends `picture` 50 times a second. With None it falls silent, and with bytes it sends them as a JPEG."""

    def __init__(self, picture, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.socket, self._scheme = (tls.wrap_socket(self.socket, True), "https") if tls else (self.socket, "http")
        self.picture, self.sent, self.viewers = picture, 0, 0
        self.is_off = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/video", password=PASSWORD):
        return f"{self._scheme}://ann:{password}@127.0.0.1:{self.server_port}{path}"

    def pictures(self):
        while not self.is_off.wait(0.02):
            if (picture := self.picture) is not None:
                yield picture
                self.sent += 1

    def close(self):
        self.is_off.set()
        self.shutdown()
        self.server_close()


def _jpeg(picture):
    return picture if isinstance(picture, bytes) else cv2.imencode(".jpg", picture)[1].tobytes()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        pages = {
            "/video": self._mjpeg,
            "/loose": self._loose,
            "/h264": self._h264,
            "/shot.jpg": self._still,
            "/": self._home_page,
        }
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"ann:{PASSWORD}".encode()).decode():
            self._begin("text/plain", 401, {"WWW-Authenticate": 'Basic realm="phone"'})
        elif page := pages.get(self.path.partition("?")[0]):
            self.server.viewers += 1
            with suppress(OSError, av.FFmpegError):
                page()
            self.server.viewers -= 1
        else:
            self.send_error(404)

    def log_message(self, *_):
        pass

    def _begin(self, kind, status=200, more=None):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(more or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def _mjpeg(self):
        self._begin("multipart/x-mixed-replace; boundary=next")
        for jpeg in map(_jpeg, self.server.pictures()):
            self.wfile.write(
                b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
            )

    def _loose(self):
        self._begin("multipart/x-mixed-replace; boundary=next")
        before, after = LOOSE_FRAMINGS[self.path.partition("?")[2]]
        for jpeg in map(_jpeg, self.server.pictures()):
            self.wfile.write(before.replace(b"LENGTH", b"%d" % len(jpeg)) + jpeg + after)

    def _h264(self):
        self._begin("video/mp2t")
        with av.open(self.wfile, "w", "mpegts", options={"flush_packets": "1"}) as container:
            video = container.add_stream("libx264", 50, {"tune": "zerolatency", "g": "10"})
            video.height, video.width = self.server.picture.shape[:2]
            for picture in self.server.pictures():
                container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))

    def _still(self):
        self._begin("image/jpeg")
        self.wfile.write(_jpeg(self.server.picture))

    def _home_page(self):
        html = b"<!doctype html><title>Camera</title><img src=/video>"
        self._begin("text/html", more={} if "?" in self.path else {"Content-Length": len(html)})
        self.wfile.write(html)


class RtspPhone(ThreadingTCPServer):
    """Sends H.264 over UDP, and refuses TCP."""

    daemon_threads = True

    def __init__(self, picture):
        super().__init__(("127.0.0.1", 0), _RtspHandler)
        self.picture, self.is_off, self.url = (
            picture,
            threading.Event(),
            f"rtsp://127.0.0.1:{self.server_address[1]}/live",
        )
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.is_off.set()
        self.shutdown()
        self.server_close()


class _RtspHandler(StreamRequestHandler):
    def handle(self):
        while request := b"".join(iter(lambda: self.rfile.readline().rstrip(), b"")).decode():
            status, more, body = "200 OK", "", ""
            if request.startswith("DESCRIBE"):
                body = "v=0\r\ns=-\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
            elif request.startswith("SETUP") and (ports := re.search(r"client_port=(\d+)-\d+", request)):
                more, port = f"Transport: RTP/AVP;unicast;{ports[0]}\r\nSession: 1\r\n", ports[1]
            elif request.startswith("SETUP"):
                status = "461 Unsupported Transport"
            elif request.startswith("PLAY"):
                threading.Thread(target=self._send, args=(port,), daemon=True).start()
            count = re.search(r"CSeq: (\d+)", request)[1]
            self.wfile.write(
                f"RTSP/1.0 {status}\r\nCSeq: {count}\r\n{more}Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )

    def _send(self, port):
        with suppress(OSError, av.FFmpegError), av.open(f"rtp://127.0.0.1:{port}", "w", "rtp") as container:
            video = container.add_stream("libx264", 50, {"tune": "zerolatency", "g": "10"})
            video.height, video.width = self.server.picture.shape[:2]
            while not self.server.is_off.wait(0.02):
                container.mux(video.encode(av.VideoFrame.from_ndarray(self.server.picture, "bgr24")))
