"""Runs in the guest. It makes the pins and the touch panel, and then does what check.py asks over a serial port."""

import ctypes
import html
import json
import os
import re
import subprocess
import sys
import time
import tty
import urllib.parse
import urllib.request
from contextlib import suppress
from pathlib import Path

from evdev import AbsInfo, UInput, ecodes

PANEL_PX = (800, 480)
PTRACE_SEIZE, PTRACE_INTERRUPT = 0x4206, 0x4207
WAIT_FOR_THREADS = 0x40000000


def shell(command):
    done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode, done.stdout


def make_pins():
    """A real kernel GPIO chip, with a Pi 5's label and board revision."""
    shell("modprobe -a configfs simpins uinput; mount -t configfs none /sys/kernel/config")
    chip = Path("/sys/kernel/config/gpio-sim/pi")
    (chip / "bank0").mkdir(parents=True)
    for name, value in (("bank0/num_lines", "54"), ("bank0/label", "pinctrl-rp1"), ("live", "1")):
        (chip / name).write_text(value)
    Path("/run/cpuinfo").write_text(Path("/proc/cpuinfo").read_text() + "Revision\t: c04170\n")
    shell("mount --bind /run/cpuinfo /proc/cpuinfo")
    return Path(
        "/sys/devices/platform", *((chip / name).read_text().strip() for name in ("dev_name", "bank0/chip_name"))
    )


class Agent:
    def __init__(self):
        self._pins = make_pins()
        across, down = (AbsInfo(0, 0, side - 1, 0, 0, 0) for side in PANEL_PX)
        axes = {"X": across, "Y": down, "MT_POSITION_X": across, "MT_POSITION_Y": down}
        axes |= {"MT_SLOT": AbsInfo(0, 0, 9, 0, 0, 0), "MT_TRACKING_ID": AbsInfo(0, 0, 65535, 0, 0, 0)}
        events = {ecodes.EV_KEY: [ecodes.BTN_TOUCH], ecodes.EV_ABS: [(_axis(name), axes[name]) for name in axes]}
        self._panel = UInput(events, name="touch panel", input_props=[ecodes.INPUT_PROP_DIRECT])
        self._touches = 0
        self._browser, self._token = urllib.request.build_opener(urllib.request.HTTPCookieProcessor()), ""
        # The floor is found by mDNS, which needs an address. This one leads nowhere.
        shell("ip link add lan type dummy; ip address add 192.168.7.2/24 dev lan; ip link set lan multicast on up")
        shell("udevadm settle; systemd-notify --ready")

    def run(self, command):
        return shell(command)

    def press(self, gpio, seconds):
        for pull, wait_s in (("pull-down", seconds), ("pull-up", 0.3)):
            (self._pins / f"sim_gpio{gpio}/pull").write_text(pull)
            time.sleep(wait_s)

    def level(self, gpio):
        return int((self._pins / f"sim_gpio{gpio}/value").read_text())

    def touch(self, x, y):
        # The kernel drops a value that has not changed, so no two touches in a row are quite alike.
        self._touches += 1
        x, y = x + self._touches % 2, y + self._touches % 2
        down = {"MT_TRACKING_ID": self._touches, "MT_POSITION_X": x, "MT_POSITION_Y": y, "X": x, "Y": y}
        for is_down, values in ((1, down), (0, {"MT_TRACKING_ID": -1})):
            for name, value in values.items():
                self._panel.write(ecodes.EV_ABS, _axis(name), value)
            self._panel.write(ecodes.EV_KEY, ecodes.BTN_TOUCH, is_down)
            self._panel.syn()
            time.sleep(0.25)

    def screen(self):
        """The words on the kit's screen, from its own spectator page."""
        try:
            with urllib.request.urlopen("http://127.0.0.1:8080/screen.svg", timeout=10) as answer:
                return html.unescape(" ".join(re.findall(r">([^<>]+)</text>", answer.read().decode())))
        except OSError:
            return ""

    def floor(self, path, form=None):
        """Gets one of the floor's pages, or posts a form to it."""
        sent = form and urllib.parse.urlencode({"token": self._token, **form}).encode()
        try:
            with self._browser.open(f"http://127.0.0.1:8081/staff/{path}", sent, timeout=60) as answer:
                page = answer.read().decode("utf-8-sig")
        except OSError:
            return ""
        if token := re.search(r'name="token" value="([^"]+)"', page):
            self._token = token[1]
        return page

    def hang_camera(self):
        """Stops libcamera's own thread, so that picamera2's stop() never returns. Returns how many it stopped."""
        process = shell("systemctl show --value -p MainPID tablekit")[1].strip()
        names = Path(f"/proc/{process}/task").glob("*/comm")
        threads = [int(name.parent.name) for name in names if name.read_text().startswith("CameraManager")]
        for thread in threads:
            # A tracer must outlive this call, and must go when the kit does.
            subprocess.Popen(["python3", __file__, str(thread)])
        return len(threads)


def _axis(name):
    return getattr(ecodes, f"ABS_{name}")


def hold_thread(thread):
    for request in (PTRACE_SEIZE, PTRACE_INTERRUPT):
        ctypes.CDLL(None).ptrace(request, thread, 0, 0)
    with suppress(ChildProcessError):
        while os.WIFSTOPPED(os.waitpid(thread, WAIT_FOR_THREADS)[1]):
            pass


def serve():
    agent = Agent()
    with Path("/dev/ttyS1").open("r+b", buffering=0) as port:
        tty.setraw(port)
        for line in port:
            with suppress(json.JSONDecodeError):  # a line that was half sent before the port was open
                number, method, *arguments = json.loads(line)
                port.write(json.dumps([number, getattr(agent, method)(*arguments)]).encode() + b"\n")


if __name__ == "__main__":
    hold_thread(int(sys.argv[1])) if sys.argv[1:] else serve()
