"""Taking a backup, and restoring one."""

from datetime import date

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tablekit.ui.message import Words, msg
from tablekit.web import limits
from tablekit.web.backend import Backend
from tablekit.web.staff import common
from tablekit.web.staff.pending import Pending
from tablekit.web.staff.restore_changes import changes

_WORDS = {
    "take": msg("Take a backup"),
    "holds": msg(
        "One file with the settings, the history, the topic packs and any learned decks. The PIN is not in it."
    ),
    "download": msg("Download the backup"),
    "restore": msg("Restore a backup"),
    "replaces": msg("It is checked first, and restored only between games. What it replaces stays on the kit."),
    "check": msg("Check the backup"),
    "question": msg("Restore this backup?"),
    "settings": msg(
        "This kit keeps its own wiring, camera calibration, screen, sound card, name, address, broker and PIN."
    ),
    "confirm": msg("Yes, replace them"),
    "file": msg("Backup file, up to {most} MB", most=limits.BACKUP_BYTES // 10**6),
    "too_large": limits.too_large(limits.BACKUP_BYTES),
}


def add_to(routes: Blueprint, backend: Backend, work_queue: limits.WorkQueue) -> None:
    pending: Pending[bytes] = Pending(most=3)

    @routes.get("/backup")
    def backups(fault: Words | None = None) -> str:
        return common.render("backups", _WORDS, fault, most_bytes=limits.BACKUP_BYTES)

    @routes.get("/backup.zip")
    def take_backup() -> ResponseReturnValue:
        with work_queue.take():
            return common.download(backend.staff_actions.backup(), f"tablekit-backup-{date.today()}.zip")

    @routes.post("/restore/preview")
    def preview_restore() -> ResponseReturnValue:
        def ask() -> ResponseReturnValue:
            data = common.uploaded()[1]
            with work_queue.take():
                now, after = backend.staff_actions.compare(data)
            found = changes(now, after, backend.staff_actions.sections)
            return common.render("backups", _WORDS, None, "restore_preview.html", changes=found, key=pending.keep(data))

        return common.attempt(ask, backups)

    @routes.post("/restore")
    def restore() -> ResponseReturnValue:
        def put_back(data: bytes) -> Words:
            with work_queue.take():
                folder = backend.staff_actions.restore(data)
            return msg("Restored. What it replaced is kept in {folder}.", folder=folder)

        def work() -> ResponseReturnValue:
            key = request.form.get("key")
            return common.done("backups", pending.confirm(key, put_back) if key else put_back(common.uploaded()[1]))

        return common.attempt(work, backups)
