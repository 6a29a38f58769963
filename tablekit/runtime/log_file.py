"""The kit's log. It holds only faults, so a kit that is well writes nothing."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler

from tablekit.storage.files import Home

_MOST_BYTES = 200_000


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk is told on the screen, and the line has gone to the terminal too."""

    def close(self) -> None:
        with suppress(OSError):
            super().close()


@contextmanager
def logging_to_file(home: Home) -> Iterator[None]:
    logging.basicConfig(format="%(message)s")
    with closing(_LogFile(home.log, maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8", delay=True)) as file:
        file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.root.addHandler(file)
        try:
            yield
        finally:
            logging.root.removeHandler(file)


def read_log(home: Home) -> str:
    """Oldest first."""
    paths = (home.log.with_name(f"{home.log.name}.1"), home.log)
    return "".join(path.read_text("utf-8", "replace") for path in paths if path.exists())
