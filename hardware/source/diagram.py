"""The wiring diagram: the header as it is seen from above, with each part beside its pin."""

from collections.abc import Iterator

from hardware.source import header
from hardware.source.header import HEADER, Connection, Kind
from hardware.source.symbols import PART, buzzer, diode, ground, joint, resistor, switch, text, transistor, wire
from tablekit.ui.palette import INK, WHITE

_WIDTH, _HEIGHT = 1180, 860
_MIDDLE, _TOP, _PITCH = 420, 120, 34
_RED, _GREY, _BLUE = "#c8202a", "#6b688a", "#1668b8"


def wiring_svg(wired: list[Connection]) -> str:
    shapes = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="{WHITE}" stroke="none"/>',
        text("tablekit wiring, for a Raspberry Pi 4 or 5", 24, 32, size=24),
        text("Pin 1 is on the inner row, at the end furthest from the USB sockets. Dashed wires are optional.", 24, 64),
        *_header({connection.pin for connection in wired}),
        *(shape for connection in wired for shape in _branch(connection)),
        *_power(),
        *_buzzer_circuit(next(connection for connection in wired if connection.kind is Kind.BUZZER)),
        ground(40, 818),
        text(f"All of these join one ground wire, from pin {header.GROUND_PIN} or any other GND.", 62, 828),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" '
        f'fill="none" stroke="{INK}" stroke-width="2" stroke-linejoin="round">\n'
        "<title>Wiring diagram</title>\n" + "\n".join(shapes) + "\n</svg>\n"
    )


def _place(pin: int) -> tuple[int, int]:
    """Which side of the header a pin is on, and its height."""
    return -1 if pin % 2 else 1, _TOP + (pin - 1) // 2 * _PITCH


def _header(used: set[int]) -> Iterator[str]:
    yield f'<rect x="{_MIDDLE - 108}" y="{_TOP - 24}" width="216" height="{20 * _PITCH + 14}" rx="10" fill="#eeedf7"/>'
    for pin, signal in enumerate(HEADER, start=1):
        side, y = _place(pin)
        colour = {header.SUPPLY_PIN: _RED, header.GROUND_PIN: INK}.get(pin, _BLUE if pin in used else None)
        yield f'<circle cx="{_MIDDLE + 17 * side}" cy="{y}" r="14" fill="{colour or WHITE}" stroke-width="1"/>'
        yield text(str(pin), _MIDDLE + 17 * side, y, "middle", 13, WHITE if colour else _GREY)
        name = f"GPIO {signal}" if isinstance(signal, int) else signal
        yield text(name, _MIDDLE + 37 * side, y, _anchor(side), 13, colour or _GREY)


def _anchor(side: int) -> str:
    return "start" if side > 0 else "end"


def _branch(connection: Connection) -> Iterator[str]:
    side, y = _place(connection.pin)
    edge, length = _MIDDLE + 108 * side, PART if connection.kind is Kind.SWITCH else 2 * PART
    if connection.kind is Kind.BUZZER:
        yield wire(f"M{edge} {y}h{135 * side}", _BLUE)
        yield text("to the buzzer circuit", edge + 143 * side, y, _anchor(side), colour=_BLUE)
        return
    end = edge + 135 * side
    dashes = ' stroke-dasharray="5 4"' * connection.is_optional
    yield f'<path d="M{edge} {y}H{end - length * side}" stroke="{_BLUE}"{dashes}/>'
    if connection.kind is Kind.SWITCH:
        yield switch(end - PART / 2 * side, y)
    else:
        yield resistor(end - PART * 1.5 * side, y)
        yield text(header.LIGHT_RESISTOR, end - PART * 1.5 * side, y - 15, "middle", 11)
        yield diode(end - PART / 2 * side, y, 0 if side > 0 else 180, is_light=True)
    yield ground(end, y, -90 * side)
    yield text(connection.name, end + 28 * side, y, _anchor(side))


def _power() -> Iterator[str]:
    for pin, colour, words in ((header.SUPPLY_PIN, _RED, "to the buzzer circuit"), (header.GROUND_PIN, INK, "Ground")):
        side, y = _place(pin)
        end = _MIDDLE + 243 * side
        yield wire(f"M{_MIDDLE + 108 * side} {y}H{end}", colour)
        if pin == header.GROUND_PIN:
            yield ground(end, y, -90 * side)
        yield text(words, end + (28 if pin == header.GROUND_PIN else 8) * side, y, _anchor(side), colour=colour)


def _buzzer_circuit(signal: Connection) -> Iterator[str]:
    x = 1060
    yield '<rect x="840" y="96" width="322" height="520" rx="10" stroke-width="1"/>'
    yield text("The buzzer circuit", 858, 122, size=18)
    yield from (text(f"3V3, pin {header.SUPPLY_PIN}", x, 160, "middle", colour=_RED), wire(f"M{x} 174v21", _RED))
    yield from (resistor(x, 220, 90), text(header.BUZZER_RESISTOR, x + 16, 220))
    yield from (wire(f"M{x} 245v50M{x} 345v70"), buzzer(x, 320), text("+", x + 7, 288), text("Buzzer", x + 28, 320))
    yield from (wire(f"M{x} 272h-60v23M{x} 368h-60v-23"), joint(x, 272), joint(x, 368), diode(x - 60, 320, -90))
    yield from (text("1N4148", x - 76, 311, "end"), text("band to +", x - 76, 329, "end"))
    yield from (transistor(x, 450), text("BC337", x + 24, 450), text("C", x + 8, 412), text("E", x + 8, 490))
    yield from (text("B", x - 52, 438), wire(f"M{x} 485v65"), ground(x, 550))
    yield from (text(f"GPIO {signal.gpio}", 852, 416, colour=_BLUE), text(f"pin {signal.pin}", 852, 434, colour=_BLUE))
    yield from (wire("M852 450h68", _BLUE), resistor(945, 450), text(header.BASE_RESISTOR, 945, 432, "middle"))
    yield from (wire("M970 450h50M990 450v25M990 525v25"), joint(990, 450), resistor(990, 500, 90), ground(990, 550))
    yield text(header.PULL_DOWN, 976, 500, "end")
