"""Results kept on disk as they come, so that a long run can be stopped and resumed."""

import json
from pathlib import Path

from rich.console import Console
from rich.progress import track


def measured(path: Path, title, jobs, measure):
    """`measure(*job)` for each job, unless the file already holds it. Returns (job, result) pairs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = path.read_text() if path.exists() else ""
    # A run that was killed may have left half a line.
    whole = text[: text.rfind("\n") + 1]
    path.write_text(whole)
    done = {tuple(job): result for job, result in map(json.loads, whole.splitlines())}
    with path.open("a") as file:
        for job in track([job for job in jobs if job not in done], title, console=Console(stderr=True)):
            done[job] = measure(*job)
            print(json.dumps([job, done[job]]), file=file, flush=True)
    return [(job, done[job]) for job in jobs]


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"
