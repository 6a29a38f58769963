"""A QEMU machine with no network, and the ways to work it from outside."""

import array
import itertools
import json
import socket
import subprocess
import time
import uuid
from contextlib import suppress

GPIO = {"a": 17, "b": 27, "hourglass": 22, "back": 23, "buzzer": 18}
SPEAKER = {"driver": "usb-audio", "audiodev": "usb", "id": "speaker"}
PATIENCE_S = 300
# The built-in sound card is card 0, as a Pi 4's headphone jack is. With a mixer it would start muted.
_OPTIONS = f"""-accel tcg,tb-size=1024 -machine q35 -cpu Nehalem -smp 2 -m 2048 -nodefaults -nic none -no-reboot
    -kernel kernel -initrd initrd -drive file=disk.img,format=raw,if=virtio -device virtio-rng-pci
    -display none -device virtio-vga,xres=800,yres=480 -device qemu-xhci -device usb-kbd
    -audiodev wav,id=jack,path=jack.wav -device ich9-intel-hda -device hda-output,audiodev=jack,mixer=off
    -audiodev wav,id=usb,path=usb.wav -device {",".join(f"{key}={value}" for key, value in SPEAKER.items())}
    -serial file:console.log -serial unix:agent.sock,server=on,wait=off -qmp unix:qmp.sock,server=on,wait=off"""


def until(condition, what, patience_s=PATIENCE_S):
    give_up_s = time.monotonic() + patience_s
    while not (found := condition()):
        if time.monotonic() > give_up_s:
            raise AssertionError(f"Waited {patience_s} s in vain for {what}.")
        time.sleep(0.3)
    return found


class Machine:
    def __init__(self, folder):
        self.folder, self.qemu, self._agent = folder, None, None
        self._numbers = itertools.count()
        self.serial_number = uuid.uuid4()

    def switch_on(self):
        for path in self.folder.glob("*.sock"):
            path.unlink()
        kernel = "root=/dev/vda ro console=ttyS0 quiet mitigations=off"
        with (self.folder / "qemu.log").open("w") as log:
            command = ["qemu-system-x86_64", *_OPTIONS.split(), "-uuid", str(self.serial_number), "-append", kernel]
            self.qemu = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        until((self.folder / "agent.sock").exists, f"QEMU to start (see {self.folder}/qemu.log)", 20)
        self._agent, self._heard = self._connect("agent.sock"), b""
        until(lambda: self.ask("run", "true", patience_s=2), "the guest to boot")

    def cut_power(self):
        if self.qemu:
            self.qemu.kill()
            self.qemu.wait()

    def ask(self, method, *arguments, patience_s=3 * PATIENCE_S):
        """Calls a method of guest/agent.py. Returns None if there is no answer in time."""
        number = next(self._numbers)
        self._agent.settimeout(patience_s)
        with suppress(TimeoutError):
            self._agent.sendall(b"\n" + json.dumps([number, method, *arguments]).encode() + b"\n")
            while more := self._agent.recv(65536):
                *lines, self._heard = (self._heard + more).split(b"\n")
                for line in (line for line in lines if line.startswith(f"[{number}, ".encode())):
                    if len(answer := json.loads(line)) == 2 and answer[1] != method:
                        return answer[1]
        return None

    def run(self, command):
        status, output = self.ask("run", command)
        assert status == 0, f"`{command}` ended with {status}:\n{output}"
        return output.strip()

    def succeeds(self, command):
        return self.ask("run", command)[0] == 0

    def press(self, *buttons, seconds=0.2):
        for button in buttons:
            self.ask("press", GPIO[button], seconds)

    def wait_for(self, words):
        try:
            until(lambda: words in self.ask("screen"), f'"{words}" on screen')
        except AssertionError as error:
            raise AssertionError(f"{error} It shows: {self.ask('screen')}") from None

    def monitor(self, command, **arguments):
        with self._connect("qmp.sock") as link, link.makefile("rw") as file:
            for message in ({"execute": "qmp_capabilities"}, {"execute": command, "arguments": arguments}):
                print(json.dumps(message), file=file, flush=True)
                answer = next(each for each in map(json.loads, file) if "return" in each or "error" in each)
                assert "error" not in answer, answer

    def type_keys(self, *names):
        self.monitor("send-key", keys=[{"type": "qcode", "data": name} for name in names])

    def pixel(self, x, y):
        self.monitor("screendump", filename="screen.ppm")
        _, size, _, pixels = (self.folder / "screen.ppm").read_bytes().split(b"\n", 3)
        start = 3 * (y * int(size.split()[0]) + x)
        return tuple(pixels[start : start + 3])

    def loud_samples(self, output):
        data = (self.folder / f"{output}.wav").read_bytes()[44:]
        return sum(abs(sample) > 500 for sample in array.array("h", data[: len(data) // 2 * 2])[::64])

    def _connect(self, name):
        link = socket.socket(socket.AF_UNIX)
        link.connect(str(self.folder / name))
        return link
