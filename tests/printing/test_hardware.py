"""The builder's pages agree with the code."""

import re
import struct
from collections import Counter
from xml.etree import ElementTree

import pytest
from gpiozero.pins.pi import PiBoardInfo

from hardware.source import header
from hardware.source.files import FOLDER, generated
from hardware.source.heights import CAMERAS
from hardware.source.models import HEADER_BYTES, MODELS
from tablekit.devices.pins import PIN_OPTIONS, wiring_fault


def test_the_diagram_and_the_tables_are_fresh():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run scripts/hardware"


@pytest.mark.parametrize("revision", [0xC03114, 0xC04170], ids=["Pi 4", "Pi 5"])
def test_the_header_is_the_one_that_gpiozero_knows(revision):
    pins = PiBoardInfo.from_revision(revision).headers["J8"].pins
    ours = [f"GPIO{signal}" if isinstance(signal, int) else signal for signal in header.HEADER]
    assert ours == [pins[number].name for number in range(1, 41)]
    assert (pins[header.SUPPLY_PIN].name, pins[header.GROUND_PIN].name) == ("3V3", "GND")


def test_the_wiring_leaves_room_for_touch_display_2s_plug():
    assert not {2, 4, 6} & {header.SUPPLY_PIN, header.GROUND_PIN, *(wire.pin for wire in header.connections())}


def test_every_pin_setting_is_wired_and_no_two_share_a_pin():
    settings = {option.key for option in PIN_OPTIONS if not isinstance(option.default, bool)}
    assert {connection.setting for connection in header.connections()} == settings
    assert wiring_fault(header.suggested_pins()) is None


def test_the_resistors_in_the_diagram_are_in_the_parts_list():
    parts = (FOLDER / "parts.md").read_text(encoding="utf-8")
    values = set(re.findall(r"[0-9]+ k?Ω", (FOLDER / "figures/wiring.svg").read_text(encoding="utf-8")))
    assert len(values) == 4 and all(value in parts for value in values)


def test_a_module_3_at_80_cm_sees_104_by_60():
    camera = CAMERAS[0]
    assert camera.view_cm(80) == pytest.approx((104, 60), abs=0.3)
    assert camera.px_per_mm(80) == pytest.approx(2.2, abs=0.05)
    assert (camera.lowest_cm((103, 30)), camera.lowest_cm((30, 59.5))) == (80, 80)


def test_every_figure_is_well_formed_and_shown():
    pages = "".join(page.read_text(encoding="utf-8") for page in FOLDER.glob("*.md"))
    figures = {f"figures/{path.name}" for path in FOLDER.glob("figures/*.svg")}
    assert set(re.findall(r"figures/[\w-]+\.svg", pages)) == figures
    assert all(ElementTree.parse(FOLDER / figure).getroot().tag.endswith("svg") for figure in figures)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_each_stl_file_is_fresh_and_watertight_and_lies_on_the_bed(model):
    assert model.is_fresh, "run scripts/hardware"
    facets = struct.iter_unpack("<12x9f2x", model.path.read_bytes()[HEADER_BYTES + 4 :])
    triangles = [(facet[:3], facet[3:6], facet[6:]) for facet in facets]
    edges = Counter((each[n - 1], each[n]) for each in triangles for n in range(3))
    assert edges == Counter((end, start) for start, end in edges.elements())
    assert min(z for each in triangles for _, _, z in each) == 0


def parts_table(heading):
    section = (FOLDER / "parts.md").read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    return [[cell.strip(" *") for cell in row.split("|")] for row in re.findall(r"(?m)^\|(.*)\|$", section)][2:]


def test_the_prices_add_up():
    *parts, total = ([int(cell) for cell in row[1:]] for row in parts_table("What it may cost"))
    assert list(map(sum, zip(*parts, strict=True))) == total


def test_every_cable_reaches_on_the_plan():
    shapes = {each.get("id"): each.attrib for each in ElementTree.parse(FOLDER / "figures/plan.svg").iter()}
    px_per_cm, upright = float(shapes["table"]["width"]) / 140, 85

    def from_the_stand(name):
        """Along the table's edge, and then across."""
        x, y, width, height = (float(shapes[name][key]) for key in ("x", "y", "width", "height"))
        stand_x = float(shapes["camera"]["x"]) + float(shapes["camera"]["width"]) / 2
        return round((x + width / 2 - stand_x + y + height / 2 - float(shapes["table"]["y"])) / px_per_cm)

    arm, screen, buttons = map(from_the_stand, ("camera", "screen", "buttons"))
    runs = {"camera ribbon": arm, "HDMI": upright + screen, "buttons": upright + buttons, "speaker": upright}
    rows = parts_table("Lengths")
    assert {name: int(run) for name, _, run, _ in rows} == runs | {"USB camera": screen + upright + arm}
    assert all(int(bought) >= 1.2 * int(run) for _, _, run, bought in rows)
