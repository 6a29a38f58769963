from pathlib import Path
from typing import Annotated

import typer

from tablekit.errors import BadInputError, KitError


def report(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The ZIP file to write.")] = Path(
        "tablekit-report.zip"
    ),
    recording: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also pack this video from `run --record`, with its presses.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Pack the recording without asking.")] = False,
) -> None:
    """Pack the doctor's findings, the versions, the log and the settings, to send with a fault."""
    from tablekit.installed import GAMES
    from tablekit.runtime.report import files_of_recording, make_report
    from tablekit.storage.files import Home, locked, write_safely

    # A video named here by mistake would be written over.
    if file.suffix.lower() != ".zip":
        raise BadInputError(
            f"The report is a ZIP file, and {file} does not end in .zip. A video goes after --recording."
        )
    home = Home.find()
    recorded = files_of_recording(recording, home) if recording else []
    if recorded:
        typer.echo("The recording shows the table and whoever was in view.", err=True)
        if not (yes or typer.confirm("Do they all agree to its being sent?", err=True)):
            recorded = []
    try:
        with locked(home):
            faults: list[str] | None = None
    except KitError:
        faults = []
    write_safely(file, make_report(home, list(GAMES.values()), faults, recorded))
    print(f"Wrote {file}, {'with the' if recorded else 'with no'} recording. It holds no PIN, password or key.")
