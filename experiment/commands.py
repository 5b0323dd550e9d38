"""The commands that set a study up and run it. Imports are inside them, so that --help is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..stimuli.errors import CitywError
from .tasks import DEFAULT_TASKS, TASKS

app = typer.Typer()

StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study folder.")]
DataOption = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="The data folder. Default: data, in the study.")
]
WindowedOption = Annotated[bool, typer.Option("--windowed", help="Use a window, not the full screen.")]


@app.command()
def run(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help=f"{', '.join(TASKS)}. Default: the study's tasks.")
    ] = None,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="Default: asked in the window.")
    ] = None,
    condition: Annotated[
        str | None, typer.Option(metavar="C", help="Default: from the roster, or else the rarest so far.")
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: from the roster, or else the rarest so far.")
    ] = None,
    data: DataOption = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Default: a new one for each person.")] = None,
    pilot: Annotated[bool, typer.Option("--pilot", help="A short, fast run, marked as a pilot.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an interrupted session.")] = False,
    windowed: WindowedOption = False,
    study: StudyOption = Path(),
) -> None:
    """Run one participant in a PsychoPy window."""
    from .enrolment.enrol import Request
    from .enrolment.study import Study
    from .screen import sitting

    request = Request(task, condition, seed, pilot, resume, group)
    opened = Study.open(study, data)
    if warning := opened.change_warning():
        typer.echo(f"Warning: {warning}", err=True)
        # With no ID screen to repeat it, the window would cover the warning at once.
        if participant and not (pilot or resume) and sys.stdin.isatty():
            typer.confirm("Run with the new settings?", abort=True)
    # Printed at the end, so that trouble with the console can never stop a session.
    outcome: list[str] = []
    try:
        sitting.run(opened, request, participant, windowed, outcome.append)
    finally:
        for line in outcome:
            typer.echo(line)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The study folder to make.")] = Path(),
    participants: Annotated[int, typer.Option(metavar="N", help="IDs on the roster; 0 for no roster.")] = 84,
    stations: Annotated[int, typer.Option(metavar="N", help="Computers to share the IDs among.")] = 1,
    tasks: Annotated[
        str | None, typer.Option(metavar="A,B", help=f"Default: {','.join(DEFAULT_TASKS)}.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Makes the roster repeatable.")] = None,
) -> None:
    """Make a study folder: settings, a roster and launchers. Existing settings and rosters are kept."""
    from .enrolment.scaffold import make_study

    for line in make_study(folder, participants, stations, tasks, seed):
        typer.echo(line)
    typer.echo(
        "Next: put your consent text in the settings, then run `cityw check` and `cityw run --pilot` there."
    )


@app.command()
def check(
    study: StudyOption = Path(),
    data: DataOption = None,
    window: Annotated[bool, typer.Option(help="Also test the screen and the keys.")] = True,
    windowed: WindowedOption = False,
) -> None:
    """Test the settings and this computer, and say what to fix."""
    from .enrolment.study import Study
    from .screen.station import examine

    opened = Study.open(study, data)
    if warning := opened.change_warning():
        typer.echo(f"Warning: {warning}")
    failed = []
    for subject, found, fix in examine(opened, window, windowed):
        if fix:
            typer.echo(f"FIX {subject:10}{found}\n{'':14}{fix}")
            failed.append(subject)
        else:
            typer.echo(f"ok  {subject:10}{found}")
    if failed:
        raise CitywError(f"not ready to run: fix {', '.join(failed)}")
