from pathlib import Path

from flask import Blueprint, Flask, redirect, request
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, FileSystemLoader

from tablekit.floor.pages import set_up, tables
from tablekit.floor.pages.counter import Counters
from tablekit.floor.server.floor import Floor
from tablekit.ui.message import msg
from tablekit.web.app import new_app
from tablekit.web.limits import WorkQueue
from tablekit.web.staff import certificate, common, plays, settings, sign_in, topics

_TABS = {
    "state": msg("Tables"),
    "plays": msg("Plays"),
    "settings": msg("Settings"),
    "topics": msg("Topics"),
    "set_up": msg("Set-up"),
}
_WORDS = {
    "save": msg("Save and send to every table"),
    "packs": msg("The café's topic packs"),
    "confirm": msg("Send these topics to every table"),
    "lost": msg("The floor is not answering. Trying again."),
    "calls": msg("Calls for staff"),
    "sound": msg("Tap here, so that calls can sound"),
    "only_changed": msg("Only what you change here is sent. Every other setting is left to each table."),
    "set_here": msg("Set for every table"),
    "compare": msg("Its SHA-256 fingerprint should match one that `tablekit floor` prints as it starts."),
    "leave": msg("Leave to each table"),
}


def make_floor_app(floor: Floor) -> Flask:
    cafe, folder = floor.cafe, floor.home.floor
    app = new_app(lambda: str(cafe.settings["table"]["language"]))
    assert app.jinja_loader
    app.jinja_loader = ChoiceLoader([FileSystemLoader(Path(__file__).with_name("templates")), app.jinja_loader])
    app.register_blueprint(Blueprint("floor", __name__, "static", "/floor"))
    # A browser gives a host's cookies to all its ports, and a kit may be serving on another.
    app.config.update(SESSION_COOKIE_NAME="tablekit_floor", IS_FLOOR=True, STAFF_TABS=_TABS, OWN_WORDS=_WORDS)
    routes, work_queue = Blueprint("staff", __name__, url_prefix="/staff"), WorkQueue(waiting=1)
    counters = Counters(routes, cafe.pin, folder.folder / "counters.json")
    sign_in.add_to(routes, cafe.pin, folder.staff_addresses, counters.is_spared)
    tables.add_to(routes, floor)
    plays.add_to(routes, floor.games, floor, work_queue)
    settings.add_to(routes, floor.games, cafe, lambda: cafe.settings, "floor_settings.html")
    topics.add_to(routes, floor.games, cafe, lambda: cafe.settings, work_queue)
    set_up.add_to(routes, floor, work_queue)
    set_up.add_joining_to(app, floor)
    certificate.add_to(routes)

    @app.template_global()
    def shared_settings() -> list[tuple[str, object, object]]:
        chosen = cafe.choices.settings
        options = ((name, each) for name in chosen for each in cafe.sections.get(name, ()) if each.key in chosen[name])
        return [(f"{name}.{each.key}", each.label, each.name_of(chosen[name][each.key])) for name, each in options]

    @routes.post("/leave-setting")
    def leave_setting() -> ResponseReturnValue:
        cafe.leave_to_tables(*request.form.get("setting", "").partition(".")[::2])
        return common.done("settings", msg("Saved."))

    @app.get("/")
    def start() -> ResponseReturnValue:
        return redirect("/staff", 303)

    app.register_blueprint(routes)
    return app
