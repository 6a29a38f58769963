import sys
from pathlib import Path
from typing import Annotated

import typer

from tablekit.cli.common import GAME_HELP, AsJson, game_named, print_events

# A press comes between two frames, and a presses file keeps hundredths of a second.
_BEFORE_FRAME_S = 0.05


def demo(
    game: Annotated[str, typer.Option(metavar="G", help=GAME_HELP)] = "kumo",
    seed: Annotated[int, typer.Option(metavar="N", help="Another number gives another game and another table.")] = 0,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the video and its presses here.")] = None,
    untidy: Annotated[
        bool, typer.Option("--untidy", help="Give the players untidy habits, picked by the seed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Have simulated players play one game, through the whole camera path."""
    from tablekit.runtime.recorder import Recording
    from tablekit.runtime.replay import Replay
    from tablekit.sim.film import film, some_room
    from tablekit.vision.watcher import Watcher

    chosen, seed = game_named(game), seed % 2**63
    values, script = ((untidy and chosen.simulation.untidy_script) or chosen.simulation.script)(seed)
    watcher, referee = Watcher(chosen.deck.specs), Replay(chosen, values)
    recording = Recording(record, chosen, values, 0) if record else None
    try:
        for frame, press in film(chosen.deck, script, some_room(seed), seed, referee.question):
            presses = [(frame.at_s - _BEFORE_FRAME_S, press)] if press else []
            referee.expect(presses)
            print_events(referee.see(watcher.watch(frame), frame.at_s), as_json)
            if recording:
                recording.add_frame(frame)
                for at_s, made in presses:
                    recording.add_press(made, at_s)
    finally:
        if recording:
            recording.close()
    if recording and recording.failure:
        raise recording.failure
    if recording and record:
        print(f"Recorded. To referee it again: {recording.command(record)}", file=sys.stderr)
