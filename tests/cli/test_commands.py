import os
import shutil
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tablekit.cli.doctor.buttons import check_buttons
from tablekit.devices.camera import frame_of
from tablekit.devices.video import frames_of
from tablekit.devices.video_writer import VideoFile
from tablekit.errors import BadInputError, KitError
from tablekit.storage.files import locked
from tablekit.vision.photo.reading import open_photo
from tests.vision.paste import bgr, pasted

CARDS = [("ito/57", 60, 60, 10), ("ito/back", 130, 60, 200), ("ito/zero-b", 220, 60, 0)]


@pytest.fixture(scope="module")
def photo():
    return pasted(CARDS, 2.5, (280, 120))


def test_score(tablekit):
    assert tablekit("score", 10, 55, 56, 40, 70, "--json").lines == [
        {"row": [10, 55, 56, 40, 70], "outs": 1, "bonus": 1, "score": 0}
    ]


@pytest.mark.parametrize(
    ("row", "cause"), [("0", "1 to 100"), ("5 -3", "-3"), ("101", "101"), ("x", "x is not"), ("7 7", "twice")]
)
def test_score_refuses(tablekit, row, cause):
    tablekit("score", *row.split()).fails(2, cause)


def test_scan_takes_phone_photos_as_they_come(tablekit, tmp_path, photo):
    turned = Image.Exif()
    turned[0x0112] = 6
    photo.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.jpg", exif=turned)
    photo.convert("L").save(tmp_path / "grey.png")
    photo.convert("CMYK").save(tmp_path / "cmyk.jpg")
    ink = photo.convert("L").point(lambda level: 255 - level)
    Image.merge("RGBA", [Image.new("L", photo.size)] * 3 + [ink]).save(tmp_path / "alpha.png")
    Image.fromarray(np.asarray(photo.convert("L")).astype(np.uint16) * 257).save(tmp_path / "deep.png")
    pillow_heif.from_pillow(photo.convert("RGB")).save(tmp_path / "iphone.heic")
    files = sorted(tmp_path.glob("*.*"))
    lines = tablekit("scan", *files, "--json", "--annotate", tmp_path / "read").lines
    assert [line["image"] for line in lines] == list(map(str, files))
    for line in lines:
        found = {card["id"]: (card["x"], card["y"]) for card in line["cards"]}
        assert found == {name: pytest.approx((2.5 * x, 2.5 * y), abs=2) for name, x, y, _ in CARDS}
    assert len(list((tmp_path / "read").iterdir())) == len(files)


def test_scan_of_48_megapixels(tablekit, tmp_path, photo):
    large = Image.new("L", (8000, 6000), 90)
    large.paste(photo.convert("L").resize((7000, 3000)), (500, 1500))
    large.save(tmp_path / "large.jpg")
    (line,) = tablekit("scan", tmp_path / "large.jpg", "--json").lines
    assert sorted(card["id"] for card in line["cards"]) == sorted(card[0] for card in CARDS)


def claiming(png, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda png: b"", "is empty"),
        (lambda png: b"hello", "not a picture"),
        (lambda png: png[: len(png) // 2], "cut off"),
        (lambda png: claiming(png, 12_000, 12_000), "too large"),
        (lambda png: claiming(png, 90_000, 90_000), "too large"),
    ],
)
def test_a_bad_picture(tmp_path, photo, spoil, cause):
    path = tmp_path / "photo.png"
    photo.save(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(BadInputError, match=cause):
        open_photo(path, path.name)


def test_scan_goes_on_past_a_missing_file(tablekit, tmp_path, photo):
    photo.save(tmp_path / "good.png")
    ran = tablekit("scan", tmp_path / "gone.png", tmp_path / "good.png")
    ran.fails(2, "gone.png", "No such file")
    assert "3 cards" in ran.stdout


def test_deck_check_from_photos(tablekit, tmp_path, photo):
    photo.save(tmp_path / "batch.png")
    ran = tablekit("deck-check", tmp_path / "batch.png", tmp_path / "batch.png")
    ran.fails(1, "ito numbers")
    assert "ito/56 ito/58" in ran.stdout
    assert "doubled ito/57" in ran.stdout


@pytest.fixture
def video(tmp_path):
    file = VideoFile(tmp_path / "bare.mp4", 0)
    file.add(frame_of(bgr(pasted(CARDS[1:2], 1.6, (280, 120))), 4))
    file.close()
    return tmp_path / "bare.mp4"


def test_a_recording_with_no_zero_tile(tablekit, video):
    (event,) = tablekit("replay", video, "--game", "kumo", "--json").lines
    assert (event["event"], event["reason"], "zero tile" in event["text"]) == ("warning", "no-tile", True)


def filmed(path, codec, frames_per_s, seconds=6, sound_s=0, **options):
    with av.open(str(path), "w", container_options=options) as container:
        video = container.add_stream(codec, frames_per_s)
        video.width, video.height, video.pix_fmt = 160, 96, "yuvj420p" if codec == "mjpeg" else "yuv420p"
        sound = container.add_stream("aac", 8000, layout="mono") if sound_s else None
        for noise in np.random.default_rng(1).integers(0, 255, (seconds * frames_per_s, 96, 160, 3), np.uint8):
            container.mux(video.encode(av.VideoFrame.from_ndarray(noise)))
        container.mux(video.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
            silence.sample_rate = 8000
            container.mux([*sound.encode(silence), *sound.encode()])
    return path


def length_s(path, *frames_per_s):
    return list(frames_of(path, *frames_per_s))[-1].at_s


@pytest.mark.parametrize(("keep", "options"), [(0, {}), (0.5, {}), (0.5, {"movflags": "faststart"})])
def test_an_empty_or_cut_off_video(tablekit, tmp_path, keep, options):
    video = filmed(tmp_path / "game.mp4", "mpeg4", 10, **options)
    video.write_bytes(video.read_bytes()[: int(video.stat().st_size * keep)])
    tablekit("replay", video, "--game", "kumo").fails(2, "cut off" if keep else "empty")


def test_a_recording_that_was_never_closed_plays_up_to_its_end(tmp_path):
    file = VideoFile(tmp_path / "open.mp4", 0)
    file.add(frame_of(bgr(pasted(CARDS[1:2], 1.6, (280, 120))), 8))
    assert length_s(Path(shutil.copy(tmp_path / "open.mp4", tmp_path / "killed.mp4"))) > 7.3
    file.close()


@pytest.mark.parametrize("name", ["game.mp4", "game.mkv"])
def test_sound_may_outlast_the_picture(tmp_path, name):
    assert length_s(filmed(tmp_path / name, "mpeg4", 10, sound_s=20)) == pytest.approx(5.9, abs=0.2)


def test_a_raw_stream_plays_at_its_own_rate_or_is_asked_for_it(tablekit, tmp_path):
    assert length_s(filmed(tmp_path / "game.h264", "libx264", 10)) == pytest.approx(5.9)
    video = filmed(tmp_path / "game.mjpeg", "mjpeg", 10)
    tablekit("replay", video, "--game", "kumo").fails(2, "--fps")
    assert tablekit("replay", video, "--game", "kumo", "--fps", 10).returncode == 0
    assert length_s(video, 10) == pytest.approx(5.9)


def test_a_second_kit_on_one_folder_is_refused(tablekit, home):
    with locked(home):
        tablekit("run", "--rig", "sim").fails(1, "Another tablekit is running")
    with locked(home):
        assert not home.history.exists()


def test_text_or_a_photo_is_no_video(tmp_path, photo):
    photo.save(tmp_path / "photo.png")
    (tmp_path / "notes.txt").write_text("not a film\n" * 500)
    for name in ("photo.png", "notes.txt"):
        with pytest.raises(BadInputError, match=name):
            list(frames_of(tmp_path / name))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--game poker", "poker"),
        ("--game niji --cards 16", "15"),
        ("--game kumo --cards 0", "one card"),
        ("--game rainbows --players 7", "7"),
    ],
)
def test_replay_refuses(tablekit, video, options, cause):
    tablekit("replay", video, *options.split()).fails(2, cause)


def test_topics_lists_and_adds_a_pack(tablekit, tmp_path, home):
    (tmp_path / "ours.csv").write_text("topic,low,high\nSoups,thin,thick\n")
    assert tablekit("topics", tmp_path / "ours.csv", "--add", "--json").lines == [
        {"topic": "Soups", "low": "thin", "high": "thick"}
    ]
    assert (home.packs / "ours.csv").exists()


@pytest.fixture
def no_such_camera(home):
    home.folder.mkdir()
    home.settings.write_text("[camera]\nindex = 63\n")


@pytest.mark.parametrize("command", ["run --rig laptop", "run --rig pi", "calibrate --rig laptop"])
def test_no_camera(tablekit, no_such_camera, command):
    tablekit(*command.split()).fails(1, "camera")


def test_the_doctor_fails_with_no_camera_and_gives_the_fix(tablekit, no_such_camera):
    ran = tablekit("doctor", "--json", "--rig", "laptop")
    ran.fails(1, "camera")
    ran.returncode = 0
    found = {line["check"]: line for line in ran.lines}
    assert {"libraries", "camera", "pins", "buzzer", "display", "sound", "storage", "power"} <= set(found)
    assert (found["camera"]["ok"], bool(found["camera"]["fix"]), found["storage"]["ok"]) == (False, True, True)


def test_buttons_that_cannot_be_opened_are_one_more_failed_check():
    def open_buttons(on_change):
        raise KitError("The pins are in use.")

    (found,) = check_buttons(SimpleNamespace(open_buttons=open_buttons), print)
    assert (found.check, found.status, found.detail) == ("buttons", "failed", "The pins are in use.")


def test_no_libzbar(tablekit, tmp_path, photo):
    (tmp_path / "sitecustomize.py").write_text("import ctypes.util\nctypes.util.find_library = lambda name: None\n")
    photo.save(tmp_path / "good.png")
    tablekit("scan", tmp_path / "good.png", env=os.environ | {"PYTHONPATH": str(tmp_path)}).fails(1, "libzbar0")


def test_with_no_pi_and_no_display_run_plays_the_demo_and_says_so(tablekit):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"}
    ran = tablekit("run", env=bare | {"SDL_KMSDRM_DEVICE_INDEX": "99", "WAYLAND_DISPLAY": "none"})
    assert (ran.returncode, "demo" in ran.stderr, "result" in ran.stdout) == (0, True, True)


@pytest.mark.parametrize(
    ("command", "causes"),
    [
        ("scroe 1", ["scroe"]),
        ("print", ["--out", "`tablekit print --help`"]),
        ("run --rig pi5", ["pi5", "laptop"]),
        ("history --last none", ["--last"]),
        ("history --csv .", ["Is a directory"]),
    ],
)
def test_a_mistyped_command_gets_one_line(tablekit, command, causes):
    tablekit(*command.split()).fails(2, *causes)


def started(*args, **options):
    """With its output buffered, as it is for users."""
    told = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = [sys.executable, "-m", "tablekit", *args]
    return subprocess.Popen(command, env=told, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("topics", [1, 2000])
def test_a_closed_pipe_ends_a_command_quietly_with_its_work_done(tmp_path, home, topics):
    (tmp_path / "ours.csv").write_text("topic,low,high\n" + "".join(f"Topic {n},thin,thick\n" for n in range(topics)))
    reading, writing = os.pipe()
    os.close(reading)
    with started("topics", tmp_path / "ours.csv", "--add", stdout=writing) as process:
        os.close(writing)
        assert (process.stderr.read(), process.wait()) == (f"Added as {home.packs / 'ours.csv'}\n", 1)


def test_output_to_a_full_disk_is_named():
    with Path("/dev/full").open("w") as full, started("score", "1", stdout=full) as process:
        assert (process.stderr.read(), process.wait()) == ("Cannot finish: No space left on device.\n", 1)


def test_ctrl_c_ends_a_command_quietly(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.csv")
    # A shell's background job would pass on its deafness to Ctrl-C.
    with started("topics", pipe, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        with pipe.open("w"):
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 130)


def test_a_data_folder_that_is_a_file_is_named(tablekit, home):
    home.folder.touch()
    tablekit("history").fails(1, f"{home.folder} is not a folder")
    tablekit("pin", "--clear").fails(1, "pin.json", "Not a directory")


def test_a_pin_that_is_not_text_is_refused(tablekit):
    strict = os.environ | {"PYTHONIOENCODING": "ascii:strict"}
    tablekit("pin", input="１２\n", env=strict).fails(2, "4 to 12 digits")


def test_an_export_goes_to_standard_output_and_never_over_the_history(tablekit, home):
    assert tablekit("history", "--csv", "-").stdout.startswith("\ufeffended_at,game,")
    before = home.history.read_bytes()
    tablekit("history", "--csv", home.history).fails(2, "the history itself")
    assert home.history.read_bytes() == before
