"""The table's state and health, and the camera's picture."""

import time

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

import tablekit
from tablekit.ui.message import msg
from tablekit.web.backend import Backend, Fault
from tablekit.web.limits import WorkQueue, disk_fault
from tablekit.web.staff import common

_ANSWERS_WITHIN_S = 5
_WORDS = {
    "health": msg("Health"),
    "well": msg("All is well."),
    "dismiss": msg("Dismiss"),
    "screen": msg("The screen"),
    "camera": msg("The camera"),
    "look": msg("Show the camera's picture"),
    "picture": msg("The table, as the camera sees it"),
    "only_between": msg("It is shown only between games, and is not kept."),
    "trouble": msg("If something went wrong"),
    "holds": msg("A report holds the kit's checks, versions, log and settings. It has no PIN, password or picture."),
    "report": msg("Download a report"),
}


def add_to(routes: Blueprint, backend: Backend, work_queue: WorkQueue) -> None:
    @routes.get("")
    def state() -> str:
        snapshot, free_bytes = backend.snapshot, backend.staff_actions.free_bytes()
        faults = list(snapshot.faults)
        if time.monotonic() - snapshot.made_s > _ANSWERS_WITHIN_S:
            faults.insert(0, Fault("loop", msg("The table is not answering. If that lasts, switch it off and on.")))
        if words := disk_fault(free_bytes):
            faults.append(Fault("disk", words))
        facts = (
            (msg("In play"), snapshot.game.name if snapshot.game else msg("No game")),
            (msg("Free space"), msg("{size} GB", size=str(round(free_bytes / 1e9, 1)))),
            (msg("Version"), tablekit.__version__),
        )
        return common.render("state", _WORDS, faults=faults, facts=facts)

    @routes.post("/dismiss")
    def dismiss() -> ResponseReturnValue:
        backend.staff_actions.dismiss(request.form.get("part", ""))
        return redirect(url_for(".state"), 303)

    @routes.get("/report.zip")
    def report() -> ResponseReturnValue:
        with work_queue.take():
            return common.download(backend.staff_actions.report(), "tablekit-report.zip")

    @routes.get("/camera.jpg")
    def camera() -> Response:
        return Response(backend.picture(), mimetype="image/jpeg")
