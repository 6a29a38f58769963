"""The staff pages. Every route here is behind the gate."""

from flask import Blueprint

from tablekit.web.kit import Kit
from tablekit.web.limits import Turns
from tablekit.web.staff import backups, gate, plays, reprints, settings, state, topics


def pages(kit: Kit) -> Blueprint:
    routes = Blueprint("staff", __name__, url_prefix="/staff")
    turns = Turns(waiting=1)
    gate.add_to(routes, kit.pin)
    state.add_to(routes, kit)
    settings.add_to(routes, kit)
    for part in (plays, topics, reprints, backups):
        part.add_to(routes, kit, turns)
    return routes
