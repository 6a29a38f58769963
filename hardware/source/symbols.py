"""Circuit symbols, as SVG. A part with two ends is `PART` long, about x, y, and lies level until turned."""

from xml.sax.saxutils import escape

from tablekit.ui.palette import INK

PART = 50


def text(words: str, x: float, y: float, anchor: str = "start", size: int = 14, colour: str = INK) -> str:
    style = f'text-anchor="{anchor}" font-size="{size}" fill="{colour}" stroke="none"'
    return f'<text x="{x:g}" y="{y + size * 0.35:g}" {style}>{escape(words)}</text>'


def wire(path: str, colour: str = INK) -> str:
    return f'<path d="{path}" stroke="{colour}"/>'


def joint(x: float, y: float) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="3" fill="{INK}"/>'


def _part(path: str, x: float, y: float, angle_deg: int) -> str:
    return f'<path transform="translate({x:g} {y:g}) rotate({angle_deg})" d="{path}"/>'


def resistor(x: float, y: float, angle_deg: int = 0) -> str:
    return _part("M-25 0h7M25 0h-7M-18-7h36v14h-36z", x, y, angle_deg)


def switch(x: float, y: float) -> str:
    return _part("M-25 0h14M25 0h-14M-14-6h28M0-6v-8m-5 0h10", x, y, 0)


def diode(x: float, y: float, angle_deg: int = 0, is_light: bool = False) -> str:
    return _part("M-25 0h17M25 0h-17M-8-8v16l16-8zM8-8v16" + "M13-7l5-5M18-5l5-5" * is_light, x, y, angle_deg)


def ground(x: float, y: float, angle_deg: int = 0) -> str:
    return _part("M0 0v8m-10 0h20m-16 5h12m-8 5h4", x, y, angle_deg)


def buzzer(x: float, y: float) -> str:
    """Upright."""
    return _part("M0-25v13M0 25v-13M-7-12h14v24h-14zM7-12l13-10v44l-13-10", x, y, 0)


def transistor(x: float, y: float) -> str:
    """NPN. The base is 40 left of x, y; the collector and the emitter are 35 above and below."""
    body = "M-40 0h18m0-15v30m0-22l22-12v-16M-22 7l22 12v16M0 19l-10 0m10 0l-5-9"
    return _part(body + "M-36 0a26 26 0 0 0 52 0a26 26 0 0 0-52 0", x, y, 0)
