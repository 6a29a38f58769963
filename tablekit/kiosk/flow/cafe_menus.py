"""The staff's menus for the network: joining a floor, and the certificate of the pages."""

from functools import partial

from tablekit.kiosk.activities.joining import JOIN, Joining
from tablekit.kiosk.flow.state import KioskState
from tablekit.ui.menu import OK, Choice, Menu
from tablekit.ui.message import Words, msg

_KEYS, _LONGEST_ADDRESS = "1234567890.:", 21


def cafe_choices(kiosk: KioskState) -> list[Choice]:
    return [
        Choice(JOIN, partial(_join, kiosk, ""), stays=True),
        *[Choice(msg("Leave the café"), partial(_leave_menu, kiosk))] * kiosk.is_in_a_cafe,
        *[Choice(msg("Certificate"), partial(_certificate_menu, kiosk))] * bool(kiosk.fingerprints),
    ]


def _join(kiosk: KioskState, address: str) -> None:
    kiosk.begin(Joining(address, lambda: kiosk.open_menu(_address_menu(kiosk, [*address]))))


def _address_menu(kiosk: KioskState, typed: list[str]) -> Menu:
    def add(key: str) -> None:
        typed.extend(key * (key in _KEYS and len(typed) < _LONGEST_ADDRESS))

    def erase() -> None:
        del typed[-1:]

    choices = [
        *(Choice(key, partial(add, key), stays=True) for key in _KEYS),
        Choice(msg("Erase"), erase, stays=True),
        Choice(OK, lambda: _join(kiosk, "".join(typed)), closes=True),
    ]
    hint = msg("The floor's page shows it, under Set-up.")
    return Menu(
        "address",
        msg("The floor's address"),
        lambda: choices,
        columns=5,
        live_note=lambda: "".join(typed) or hint,
        type=add,
    )


def _leave_menu(kiosk: KioskState) -> Menu:
    def leave() -> None:
        kiosk.is_in_a_cafe = False

    choices = [Choice(msg("No, stay"), lambda: None, closes=True), Choice(msg("Yes, leave"), leave, closes=True)]
    return Menu("leave", msg("Leave the café?"), lambda: choices)


def _certificate_menu(kiosk: KioskState) -> Menu:
    def shown(title: Words, fingerprint: str) -> Menu:
        lines = "\n".join(fingerprint[at : at + 23] for at in range(0, len(fingerprint), 24))
        return Menu("fingerprint", title, lambda: [Choice(msg("Done"), lambda: None, closes=True)], text=lines)

    titles = (msg("The one that browsers warn of"), msg("The one for phones to install"))
    choices = [Choice(each[0], partial(shown, *each)) for each in zip(titles, kiosk.fingerprints, strict=True)]
    return Menu("certificate", msg("Certificate"), lambda: choices, msg("Each has a SHA-256 fingerprint to compare."))
