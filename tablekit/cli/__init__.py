"""The `tablekit` command, and how it ends: with a status, and at most one plain message."""

import io
import os
import re
import sys

from tablekit.allocator import keep_freed_pictures
from tablekit.errors import BadInputError, KitError
from tablekit.library_output import quiet_libraries

_INTERRUPTED = 130


def main() -> None:
    quiet_libraries()
    keep_freed_pictures()
    # The matrices are tiny, so more BLAS threads would only waste processor time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run_command()
        print(end="", flush=True)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        # A closed pipe, as after `| head`, needs no message.
        status = _fail(None)
    except OSError as error:
        what = f"use {error.filename}" if error.filename else "finish"
        status = _fail(KitError(f"Cannot {what}: {error.strerror or error}."))
    except KitError as error:
        status = _fail(error)
    sys.exit(status)


def _run_command() -> int:
    # The commands are imported inside the try, so that Ctrl-C is caught while they load.
    import typer

    from tablekit.cli.commands import app

    try:
        return int(app(prog_name="tablekit", standalone_mode=False) or 0)
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        message = error.format_message().replace("Value error, ", "")
        # A camera's URL that was put in the wrong place may hold a password.
        message = re.sub(r"(?<=://)\S*[^\s)'.]", "...", message)
        if sys.argv[1:]:
            command = getattr(getattr(error, "ctx", None), "command_path", "tablekit")
            message += f"{'' if message.endswith(('.', '?', '?)')) else '.'} See `{command} --help`."
        raise BadInputError(message) from None


def _fail(error: KitError | None) -> int:
    try:
        print(end="", flush=True)
    except OSError:
        # Python flushes standard output as it exits, which would fail again and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if error:
        print(error, file=sys.stderr)
    return (error or KitError).exit_status
