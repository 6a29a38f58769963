"""A first evening with the installed kiosk, step by step. scripts/check-boot builds the image and runs this."""

import csv
import json
import re
import sys
import time
import uuid
from pathlib import Path

from machine import GPIO, SPEAKER, Machine, until

DATA = "/var/lib/tablekit"
SETTINGS = f"{DATA}/settings.toml"
KEPT = f"sha256sum {SETTINGS} {DATA}/{{pin.json,decks/*,floor/topics/*}}"
RULES = "/etc/polkit-1/rules.d/50-tablekit.rules"
FIRST_CHOICE, LAST_BUTTON = (400, 125), (700, 452)
STEPS, NAMES = [], []


def step(function):
    STEPS.append(function)
    return function


def show_film(pi, name):
    """The camera shows it from the kit's next start."""
    pi.run(f"ln -sfn {name} /films/showing && sync")


def restart(pi, film):
    show_film(pi, film)
    pi.run("systemctl restart tablekit")


def wait_for_title(pi):
    """The spectator page has no buttons, but only the title names two games."""
    until(lambda: all(name in pi.ask("screen") for name in ("Kumo no Ito", "Level-Up")), "the title")


def open_round(pi):
    """Starts a game of ito with the pins, declares "complete", and sees the first card turned."""
    wait_for_title(pi)
    pi.press("a")
    pi.wait_for("Start")
    pi.press("a", "a")
    pi.wait_for("4 of 4 laid")
    pi.press("a")
    pi.wait_for("Turn over the first card")
    pi.wait_for("Turn over card 2")


def finish_round(pi, go_on):
    pi.wait_for("was interrupted")
    go_on()
    pi.wait_for("Turn over card 2")
    pi.wait_for("Not this time")


def rows_in_history(pi):
    return [json.loads(line)["teams"]["a"]["row"] for line in pi.run("tablekit history --json").splitlines()]


def quit_game(pi):
    pi.press("back", seconds=1.5)
    pi.wait_for("Table menu")
    pi.press("hourglass", "hourglass", "a")  # past "Call staff"
    pi.wait_for("Yes, quit")
    pi.press("a")
    pi.wait_for("Your evening so far")
    pi.press("a")
    wait_for_title(pi)


def open_staff_menu(pi):
    pi.press("back", "hourglass", "a")
    pi.wait_for("only for those at the table")  # the spectator page never shows the PIN pad
    pi.press(*"ba bba bba bba bbbba".replace(" ", ""))  # 2, 4, 6, 8 and OK
    pi.wait_for("Quiet mode")


def is_heard(pi, output):
    before = pi.loud_samples(output)
    pi.press("hourglass", seconds=1.5)
    time.sleep(3)
    return pi.loud_samples(output) > before


def main_process(pi):
    return pi.run("systemctl show --value -p MainPID tablekit")


def sign_in_at_the_floor(pi):
    until(lambda: pi.ask("floor", "sign-in"), "the floor's page")
    pi.ask("floor", "sign-in", {"pin": "2468"})


def rows_at_the_floor(pi):
    return sorted(play["a_row"] for play in csv.DictReader(pi.ask("floor", "history.csv").splitlines()))


def announced_name(pi):
    """Avahi puts it in its process's title."""
    found = until(lambda: re.search(r"running \[(.*)\.local]", pi.ask("run", "ps -o args -C avahi-daemon")[1]), "mDNS")
    return found[1]


def assert_no_restart_but_the_hung_cameras(pi):
    log = pi.run("journalctl -u tablekit -u tablekit-floor -o cat")
    assert log.count("Scheduled restart job") == int(pi.run("cat /run/hangs 2>/dev/null | wc -l")), log


@step
def release_42dc32a_boots_with_a_floor_and_begins_a_round(pi):
    pi.switch_on()
    wait_for_title(pi)
    login = re.search(r"mqtt://\S+@", pi.run("tablekit set-up-broker"))[0]
    pi.run(f'sed -i \'s|^url = .*|url = "{login}127.0.0.1:1883"|; s|^name = .*|name = "Door"|\' {SETTINGS}')
    sign_in_at_the_floor(pi)
    until(lambda: "Door" in pi.ask("floor", "tables"), "the table to reach the floor")
    open_round(pi)


@step
def an_upgrade_keeps_the_pin_the_settings_and_the_game(pi):
    sums = pi.run(KEPT)
    show_film(pi, "ending")
    pi.run("PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels /checkout/systemd/install")
    assert pi.run(KEPT) == sums
    finish_round(pi, go_on=lambda: pi.ask("touch", *FIRST_CHOICE))
    assert rows_in_history(pi) == [[12, 47, 33, 80]]
    quit_game(pi)


@step
def the_kit_announces_a_name_of_its_own(pi):
    NAMES.append(announced_name(pi))
    assert re.fullmatch("tablekit-[0-9a-f]{6}", NAMES[0]), NAMES


@step
def the_learned_deck_and_the_numerals_are_read(pi):
    scan = json.loads(pi.run(f"TABLEKIT_HOME={DATA} tablekit scan /films/box.png --deck うちの箱 --json"))
    assert {card["id"] for card in scan["cards"]} == {f"ito/{face}" for face in (58, 23, "back", 87, 41)}


@step
def the_table_joins_the_floor_again_and_no_play_is_lost(pi):
    before = ["", "50 12", "8 31 64 97"]
    sign_in_at_the_floor(pi)
    assert rows_at_the_floor(pi) == before
    assert not pi.succeeds("ss -Hltn | grep :1883")
    open_staff_menu(pi)
    pi.press("hourglass", "hourglass", "hourglass", "a")
    asking = until(lambda: re.search(r'name="request" value="(\w+)"', pi.ask("floor", "set-up")), "the table to ask")
    pi.ask("floor", "accept", {"request": asking[1], "name": "Door"})
    pi.wait_for("same code?")
    pi.press("a")
    pi.wait_for("has joined")
    until(lambda: rows_at_the_floor(pi) == sorted([*before, "12 47 33 80"]), "the round to reach the floor")
    assert pi.ask("floor", "tables").count('<section id="table-') == 2  # this one, and the one in the old record
    restart(pi, "ending")
    wait_for_title(pi)


@step
def a_touch_counts_once(pi):
    pi.ask("touch", *LAST_BUTTON)
    pi.wait_for("Cards each")
    time.sleep(2)
    assert "Cards each" in pi.ask("screen")  # a second press would have started the game
    pi.press("back")


@step
def the_buzzers_pin_is_low_after_every_tone(pi):
    for _ in range(24):
        pi.press("b")
        time.sleep(0.3)
        assert pi.ask("level", GPIO["buzzer"]) == 0


@step
def speech_goes_to_the_usb_speaker_and_follows_it_out_and_back(pi):
    until(lambda: is_heard(pi, "usb"), "speech from the USB speaker", 30)
    pi.monitor("device_del", id=SPEAKER["id"])
    until(lambda: is_heard(pi, "jack"), "speech from the other card", 30)
    pi.monitor("device_add", **SPEAKER)
    until(lambda: is_heard(pi, "usb"), "speech from the USB speaker again", 30)


@step
def the_doctor_names_the_speaker_speaks_and_starts_the_table_again(pi):
    time.sleep(8)  # the last line ends
    before = pi.loud_samples("usb")
    report = pi.run("tablekit doctor --rig pi")
    assert "spoke on Audio" in report and pi.loud_samples("usb") > before, report
    wait_for_title(pi)


@step
def the_picture_and_touch_turn_together(pi):
    corner, opposite = (60, 2), (739, 477)  # the rainbow along the top edge is red at its left
    red = pi.pixel(*corner)
    assert pi.pixel(*opposite) != red
    pi.run(f"sed -i 's/^rotation = 0/rotation = 180/' {SETTINGS}")
    until(lambda: pi.pixel(*opposite) == red, "the picture to turn", 30)
    pi.ask("touch", 800 - LAST_BUTTON[0], 480 - LAST_BUTTON[1])
    pi.wait_for("Cards each")
    pi.press("back")
    pi.run(f"sed -i 's/^rotation = 180/rotation = 0/' {SETTINGS}")


@step
def a_hung_camera_is_freed_by_a_restart(pi):
    before = main_process(pi)
    assert pi.ask("hang_camera") == 1
    pi.run("echo once >>/run/hangs")
    until(lambda: main_process(pi) not in (before, "0"), "a restart")
    wait_for_title(pi)
    pi.run("journalctl -u tablekit | grep 'Failed with result .watchdog'")
    pi.run("journalctl -u tablekit | grep 'picamera.py.* in close'")  # the log says where it hung


@step
def the_real_picamera2_behaves_as_the_tests_suppose(pi):
    pi.run("systemctl stop tablekit")
    pi.run("cd /checkout && PYTHONPATH=. /opt/tablekit/current/venv/bin/python scripts/boot/guest/real_camera.py")


@step
def a_round_outlives_a_power_cut(pi):
    restart(pi, "opening")
    open_round(pi)
    pi.run("ln -sfn ending /films/showing && sync /films")
    assert_no_restart_but_the_hung_cameras(pi)
    pi.cut_power()
    pi.switch_on()
    pi.type_keys("ctrl", "alt", "f2")
    finish_round(pi, go_on=lambda: pi.press("a"))
    assert rows_in_history(pi) == [[12, 47, 33, 80]] * 2
    assert announced_name(pi) == NAMES[0]


@step
def nothing_is_written_while_a_game_lies_idle(pi):
    sectors_written = "sync && awk '{print $7}' /sys/block/vda/stat"
    pi.run(f"{sectors_written} && sleep 6")
    before = pi.run(sectors_written)
    time.sleep(40)
    assert pi.run(sectors_written) == before
    quit_game(pi)


@step
def no_login_prompt_can_be_reached(pi):
    """The keys were pressed during the start. Here the console is switched by force too."""
    pi.run("systemctl stop tablekit && chvt 2 && sleep 3 && chvt 6 && sleep 3 && chvt 1")
    assert not pi.succeeds("pgrep agetty")
    pi.run("systemctl start tablekit")
    wait_for_title(pi)


@step
def a_refused_shut_down_logs_its_reason(pi):
    pi.run(f"mv {RULES} /root/ && systemctl restart polkit")
    open_staff_menu(pi)
    pi.press("hourglass", "a", "b", "a")
    pi.wait_for("may not shut itself down")
    pi.run("journalctl -u tablekit | grep -i 'refused to shut down: .*\\(denied\\|authentication\\)'")
    pi.run(f"mv /root/{Path(RULES).name} {RULES} && systemctl restart polkit")


@step
def staff_shut_the_kit_down(pi):
    open_staff_menu(pi)
    pi.press("hourglass", "a", "b")
    pi.ask("press", GPIO["a"], 0.2, patience_s=5)
    until(lambda: pi.qemu.poll() is not None, "the machine to go off")


@step
def the_same_card_in_another_machine_takes_another_name(pi):
    pi.serial_number = uuid.uuid4()
    pi.switch_on()
    assert NAMES[0] != announced_name(pi) == pi.run("uname -n")


@step
def uninstalling_keeps_the_data_and_brings_the_login_prompts_back(pi):
    pi.run("/checkout/systemd/install --uninstall && test -s /var/lib/tablekit/history.sqlite")
    for console in (1, 2):
        prompt = f"chvt 3 && chvt {console} && systemctl is-active getty@tty{console}"
        until(lambda prompt=prompt: pi.succeeds(prompt), f"a login prompt on console {console}", 30)


def main():
    pi = Machine(Path(sys.argv[1]))
    try:
        for each in STEPS:
            name, began_s = each.__name__.replace("_", " "), time.monotonic()
            try:
                each(pi)
                if pi.qemu.poll() is None:
                    assert_no_restart_but_the_hung_cameras(pi)
            except AssertionError:
                log = pi.ask("run", "journalctl -u tablekit -u tablekit-floor -n 150", patience_s=20)
                print(f"FAIL  {name}\n{log[1] if log else ''}", flush=True)
                raise
            print(f"ok    {name} ({time.monotonic() - began_s:.0f} s)", flush=True)
    finally:
        pi.cut_power()


if __name__ == "__main__":
    main()
