"""Starts the installed kit much as its unit does, on the simulated table, and stands in for systemd."""

import os
import re
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

DATA = Path("/var/lib/tablekit")
PATIENCE_S = 60


def page_at(address: str) -> str:
    give_up_s = time.monotonic() + PATIENCE_S
    while True:
        try:
            with urllib.request.urlopen(address, timeout=PATIENCE_S) as answer:
                return answer.read().decode()
        except OSError:
            if time.monotonic() > give_up_s:
                raise
            time.sleep(0.2)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (DATA / "settings.toml").write_text(f'[web]\naddress = "127.0.0.1"\nport = {port}\n')
    unit = Path("/etc/systemd/system/tablekit.service").read_text()
    command = re.findall(r"(?m)^ExecStart=(.*)", unit)[0].replace("--rig pi", "--rig sim").split()
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{folder}/notify")
        systemd.settimeout(PATIENCE_S)
        told = {"TABLEKIT_HOME": str(DATA), "NOTIFY_SOCKET": f"{folder}/notify", "WATCHDOG_USEC": "30000000"}
        unseen = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        kit = subprocess.Popen(command, cwd=folder, env=os.environ | told | unseen)
        try:
            heard: set[bytes] = set()
            while not heard >= {b"READY=1", b"WATCHDOG=1"}:
                heard.update(systemd.recv(1000).split())
            assert "<svg" in page_at(f"http://127.0.0.1:{port}/")
            assert 'name="pin"' in page_at(f"http://127.0.0.1:{port}/staff")
            kit.terminate()
            assert kit.wait(15) == 0
        finally:
            kit.kill()


if __name__ == "__main__":
    main()
