"""The list of commands. Each imports its heavy libraries only when it runs, so that all start fast."""

from contextlib import suppress
from typing import Annotated

import typer

import tablekit
from tablekit.cli import (
    calibrate,
    deck_check,
    demo,
    floor,
    history,
    learn,
    pin,
    replay,
    report,
    run,
    scan,
    score,
    topics,
    voice,
)
from tablekit.cli.doctor.command import doctor
from tablekit.cli.printing.command import print_kit
from tablekit.errors import KitError

app = typer.Typer(
    help="Referees ito Rainbow and Chasing Rainbows at a real table.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(demo.demo)
app.command("print")(print_kit)
app.command()(learn.learn)
app.command()(scan.scan)
app.command(context_settings={"ignore_unknown_options": True})(score.score)
app.command()(replay.replay)
app.command()(topics.topics)
app.command()(floor.floor)
app.command()(history.history)
app.command()(doctor)
app.command()(report.report)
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
    from tablekit.storage import switch
    from tablekit.storage.files import Home, locked
    from tablekit.ui.catalogues import use_folder

    use_folder(Home.find().languages)
    # A restore that was cut off is finished first. A kit that is running finishes its own.
    if switch.is_unfinished(home := Home.find()):
        with suppress(KitError), locked(home):
            switch.finish(home)
