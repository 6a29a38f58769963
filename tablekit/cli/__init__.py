"""The `tablekit` command. A subcommand imports its heavy libraries only when it runs, so that all start fast."""

import io
import os
import sys
from typing import Annotated

import typer

import tablekit
from tablekit.cli import (
    calibrate,
    deck_check,
    demo,
    doctor,
    history,
    pin,
    printing,
    replay,
    run,
    scan,
    score,
    topics,
    voice,
)
from tablekit.core.errors import KitError

app = typer.Typer(
    help="Referees ito Rainbow and Chasing Rainbows at a real table.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(demo.demo)
app.command("print")(printing.print_kit)
app.command()(scan.scan)
app.command(context_settings={"ignore_unknown_options": True})(score.score)
app.command()(replay.replay)
app.command()(topics.topics)
app.command()(history.history)
app.command()(doctor.doctor)
app.command()(calibrate.calibrate)
app.command()(deck_check.deck_check)
app.command()(pin.pin)
app.command()(voice.voice)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tablekit {tablekit.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    # The matrices here are tiny: more threads only spin. And these libraries would chatter on standard error.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="tablekit")
    except KitError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
