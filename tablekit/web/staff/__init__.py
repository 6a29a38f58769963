"""The staff pages. `sign_in` checks every request before any of these routes runs."""

from flask import Blueprint

from tablekit.web.backend import Backend
from tablekit.web.limits import WorkQueue
from tablekit.web.staff import backups, certificate, decks, plays, reprints, settings, sign_in, state, topics


def pages(backend: Backend) -> Blueprint:
    routes = Blueprint("staff", __name__, url_prefix="/staff")
    work_queue = WorkQueue(waiting=1)
    sign_in.add_to(routes, backend.pin, backend.staff_addresses)
    certificate.add_to(routes)
    state.add_to(routes, backend, work_queue)
    settings.add_to(routes, backend.games, backend.staff_actions, lambda: backend.snapshot.settings)
    plays.add_to(routes, backend.games, backend.staff_actions, work_queue)
    topics.add_to(routes, backend.games, backend.staff_actions, lambda: backend.snapshot.settings, work_queue)
    decks.add_to(routes, backend)
    for part in (reprints, backups):
        part.add_to(routes, backend, work_queue)
    return routes
