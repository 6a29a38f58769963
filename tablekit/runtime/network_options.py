"""The settings of the pages and the broker. They are kept here so that reading settings loads no server or client."""

from tablekit.engine.option import Option, Values
from tablekit.runtime.broker_url import without_password
from tablekit.ui.message import Words, msg

MOST_NAME_LETTERS = 60
TABLE_NAME = Option("name", msg("This table's name on the floor page"), "")
MQTT_OPTIONS = (
    Option("url", msg("A broker of your own, as mqtts://HOST:8883; empty for none"), "", mask=without_password),
)

WEB_OPTIONS = (
    Option("port", msg("Port of the web pages; 0 takes any that is free"), 8080, limits=(0, 65535)),
    Option(
        "secure_port", msg("Port of the encrypted pages; if it is taken, any that is free"), 8443, limits=(0, 65535)
    ),
    Option("address", msg("IPv4 address to serve them on; empty for every network"), ""),
)


def name_fault(table: Values) -> tuple[str, Words] | None:
    if len(str(table["name"])) > MOST_NAME_LETTERS:
        return "name", msg("may have {most} letters at most", most=MOST_NAME_LETTERS)
    return None
