import re
import shutil
from typing import Annotated

import typer

from tablekit.errors import BadInputError


def voice(
    name: Annotated[str | None, typer.Argument(help="An English Piper voice. [default: en_US-ljspeech-medium]")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Go back to espeak-ng.")] = False,
) -> None:
    """Fetch a natural voice for speech. This needs the internet once; speech itself is offline."""
    from rich.console import Console

    from tablekit.devices import piper
    from tablekit.storage.files import Home

    folder = Home.find().voice
    if remove:
        if folder.exists():
            shutil.rmtree(folder)
        print("The kit will speak with espeak-ng.")
        return
    name = name or piper.DEFAULT_VOICE
    if not re.fullmatch(r"en_[A-Z]{2}-\w+-\w+", name):
        raise BadInputError(f'"{name}" is not the name of an English Piper voice, such as {piper.DEFAULT_VOICE}.')
    with Console(stderr=True).status(f"Fetching Piper and {name}"):
        piper.install(folder, name)
    print(f"The kit will speak as {name} from its next start.")
