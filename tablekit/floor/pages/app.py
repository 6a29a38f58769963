from flask import Blueprint, Flask, redirect
from flask.typing import ResponseReturnValue

from tablekit.floor.pages import tables
from tablekit.floor.pages.backend import FloorBackend
from tablekit.ui.message import msg
from tablekit.web.app import new_app
from tablekit.web.limits import WorkQueue
from tablekit.web.staff import plays, settings, sign_in, topics

_TABS = {"state": msg("Tables"), "plays": msg("Plays"), "settings": msg("Settings"), "topics": msg("Topics")}
_WORDS = {
    "save": msg("Save and send to every table"),
    "packs": msg("The café's topic packs"),
    "confirm": msg("Send these topics to every table"),
    "lost": msg("The floor is not answering. Trying again."),
}


def make_floor_app(floor: FloorBackend) -> Flask:
    app = new_app(lambda: str(floor.cafe.settings["table"]["language"]))
    # A browser gives a host's cookies to all its ports, and a kit may be serving on another.
    app.config.update(SESSION_COOKIE_NAME="tablekit_floor", IS_FLOOR=True, STAFF_TABS=_TABS, OWN_WORDS=_WORDS)
    routes, work_queue = Blueprint("staff", __name__, url_prefix="/staff"), WorkQueue(waiting=1)
    sign_in.add_to(routes, floor.pin)
    tables.add_to(routes, floor)
    plays.add_to(routes, floor.games, floor.record, work_queue)
    settings.add_to(routes, floor.games, floor.cafe, lambda: floor.cafe.settings)
    topics.add_to(routes, floor.games, floor.cafe, lambda: floor.cafe.settings, work_queue)
    app.register_blueprint(routes)

    @app.get("/")
    def start() -> ResponseReturnValue:
        return redirect("/staff", 303)

    return app
