"""The page of an evening to take home, and its picture."""

import io

from flask import Blueprint, Response

from tablekit.engine.game import Print
from tablekit.engine.recap import KEPT_HOURS, Recap
from tablekit.errors import RefusedError
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Group
from tablekit.ui.message import msg
from tablekit.web import limits, recap_picture, rendering
from tablekit.web.backend import Backend

_WORDS = {
    "title": msg("Our evening"),
    "empty": msg("No round has been finished yet."),
    "picture": msg("The evening in one picture"),
    "save": msg("Save the picture"),
    "clues": msg("Best clues"),
    "calls": msg("Closest calls"),
    "rounds": msg("Every round"),
    "misplaced": msg("out of place"),
    "kept": msg(
        "This page is on the table's own Wi-Fi, and is deleted {hours} hours after the evening ends.", hours=KEPT_HOURS
    ),
}


def pages(backend: Backend) -> Blueprint:
    routes, work_queue = Blueprint("recap", __name__, url_prefix="/recap"), limits.WorkQueue(waiting=3)

    def found(key: str) -> Recap:
        if (recap := backend.recap(key)) is None:
            raise RefusedError(msg("There is no such recap. It may have been deleted."), 404)
        return recap

    @routes.get("/<key>")
    def page(key: str) -> str:
        return rendering.render("recap.html", _WORDS, recap=found(key), picture=f"/recap/{key}/our-evening.png")

    @routes.get("/<key>/our-evening.png")
    def picture(key: str) -> Response:
        from tablekit.printing.raster import MM_PER_INCH, picture_of

        recap, (wide, tall), file = found(key), recap_picture.SIZE, io.BytesIO()
        item = Print("recap", wide, tall, lambda: (Group(recap_picture.drawing(recap), -wide / 2, -tall / 2),))
        with work_queue.take():
            picture_of(item, MM_PER_INCH, language(rendering.language_code()), finest_dpi=0).save(file, "png")
        return Response(file.getvalue(), mimetype="image/png")

    return routes
