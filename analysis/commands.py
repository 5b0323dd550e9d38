"""The commands that run models. Imports are inside them, so that --help is quick."""

import atexit
import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..stimuli.errors import CitywError
from .data_commands import DEFAULT_PATHS, ColumnOption, PathsArgument, parse_columns

if TYPE_CHECKING:
    from .report.output import Result

app = typer.Typer()

Out = Annotated[
    Path, typer.Option(metavar="DIR", help="Where to write. Only this command's own files are replaced.")
]
Everything = Annotated[
    bool, typer.Option("--all", help="Print every table of results, not only the main ones.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Study = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="A study folder or settings file. Default: the current folder's."),
]
ExtraModels = Annotated[
    list[str] | None,
    typer.Option(
        "--model", metavar="NAME", help="One more model, by name or as a .py file. May be repeated."
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="A parameter's value, such as G=5, or fast.G=20 for one group. May be repeated.",
    ),
]
Spread = Annotated[
    float, typer.Option(metavar="X", help="How much parameters vary between people: 1 is like Heit's.")
]
Noise = Annotated[
    float, typer.Option(metavar="X", help="The standard deviation of ratings, on a scale from 0 to 1.")
]
Studies = Annotated[int, typer.Option(metavar="N", help="Simulated studies for each generating model.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Processes to use. Default: one for each core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Send the jobs to this Dask scheduler (needs the cluster extra)."),
]


def _assignments(given: list[str] | None) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for assignment in given or []:
        name, _, value = (part.strip() for part in assignment.partition("="))
        if not name or not value:
            raise CitywError(f"--set {assignment}: write NAME=VALUE, such as beta=0.1")
        if values.setdefault(name, value) != value:
            raise CitywError(f"--set gives {name} as both {values[name]} and {value}")
    return values


def _settings(study: Path | None) -> Any:
    from ..experiment.settings import find_settings
    from .pipeline.options import as_settings

    return as_settings(study) if study else find_settings(Path())


def _collect_garbage_seldom() -> None:
    """Searching all that the libraries import, and again at the exit, takes a quarter of a pilot's analysis."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


def _deliver(kind: str, out: Path, compute: Callable[[], "Result"], everything: bool = False) -> None:
    """Check the folder before the long part. A closed pipe does not stop the saving, nor a full disk the showing."""
    from .display.terminal import say
    from .report.output_folder import ANALYSIS, REPORT_FILE, check_folder

    check_folder(out, kind)
    result = compute()
    try:
        result.show(everything)
    finally:
        result.save(out)
    say(f"Wrote {out / REPORT_FILE if (out / REPORT_FILE).exists() else out}")
    if kind == ANALYSIS and not everything:
        say("It explains these tables, and has the rest. --all prints them here.")


@app.command()
def demo(out: Out = Path("demo"), everything: Everything = False) -> None:
    """Simulate a study of City W and the animals, and analyse it."""
    _collect_garbage_seldom()
    from .api import analyze
    from .papers.demo import demo_trials

    _deliver("analysis", out, lambda: analyze(demo_trials(out), progress=True), everything)


@app.command()
def simulate(
    task: Annotated[
        str, typer.Argument(metavar="TASK", help="city-w, animals, sort, six-types or classify.")
    ],
    model: Annotated[
        str, typer.Option(metavar="NAME", help="A model's name, or a .py file that defines one.")
    ],
    participants: Annotated[
        int, typer.Option(metavar="N", help="They take the groups and conditions in turn.")
    ] = 1,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same files.")] = None,
    data: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("simulated"),
    assignments: Assignments = None,
    condition: Annotated[
        str | None, typer.Option(metavar="NAME", help="Give everyone this condition.")
    ] = None,
    spread: Spread = 0.0,
    study: Study = None,
) -> None:
    """Make participants from a model."""
    from ..experiment.simulation.participants import simulate_rows
    from .display.progress import each_of, stage
    from .display.terminal import say

    with stage("Simulating", participants > 100) as advance:
        sessions = simulate_rows(
            task,
            model,
            participants,
            _assignments(assignments),
            seed=seed,
            settings=_settings(study),
            condition=condition,
            spread=spread,
            folder=data,
        )
        trials = sum(map(len, each_of(sessions, participants, advance)))
    say(f"Wrote {data}. Simulated participants: {participants}, with {trials:,} trials.")


@app.command()
def analyze(
    paths: PathsArgument = None,
    out: Out = Path("results"),
    models: ExtraModels = None,
    study: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Take exclusion rules from this study folder or settings file."),
    ] = None,
    seed: Seed = 0,
    column: ColumnOption = None,
    designs: Annotated[
        str | None,
        typer.Option(
            metavar="pool|compare", help="What to do if a task's settings changed during the study."
        ),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Compare people by a column of the data or roster. Default: group."
        ),
    ] = None,
    everything: Everything = False,
) -> None:
    """Fit the models, print the tables and write the report."""
    _collect_garbage_seldom()
    from .pipeline.loading import load

    trials = load(paths or DEFAULT_PATHS, parse_columns(column))
    from .api import analyze

    _deliver(
        "analysis",
        out,
        partial(
            analyze,
            trials,
            models=models or (),
            settings=study,
            designs=designs,
            by=by,
            seed=seed,
            progress=True,
        ),
        everything,
    )


@app.command()
def reproduce(out: Out = Path("reproduction"), seed: Seed = 0) -> None:
    """Compute the two papers' results, and run SUSTAIN's rivals."""
    from .papers.reproduction import reproduce

    _deliver("reproduce", out, partial(reproduce, seed=seed, progress=True))


@app.command()
def recover(
    task: Annotated[
        str, typer.Argument(metavar="[TASK]", help="city-w, animals, six-types or classify.")
    ] = "city-w",
    participants: Annotated[int, typer.Option(metavar="N", help="People in each study.")] = 42,
    studies: Studies = 20,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", metavar="NAME", help="Use just these models, by name or file. May be repeated."
        ),
    ] = None,
    noise: Noise = 0.2,
    spread: Spread = 1.0,
    study: Study = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = Path("recovery"),
) -> None:
    """Test by simulation that models and parameters are recovered."""
    from .planning.recovery import recover

    compute = partial(
        recover,
        task,
        participants=participants,
        studies=studies,
        models=models,
        noise=noise,
        spread=spread,
        settings=_settings(study),
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    _deliver("recover", out, compute)


@app.command()
def power(
    participants: Annotated[
        list[int] | None, typer.Option(metavar="N", help="A number of people to try. May be repeated.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="For groups: the model that their people follow.")
    ] = None,
    assignments: Assignments = None,
    pool: Annotated[
        int, typer.Option(metavar="N", help="People to simulate from each model and condition.")
    ] = 480,
    noise: Noise = 0.2,
    spread: Spread = 1.0,
    study: Study = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = Path("power"),
) -> None:
    """Find by simulation how many participants a study needs."""
    from .planning.power import SIZES, power

    compute = partial(
        power,
        participants or SIZES,
        model=model,
        parameters=_assignments(assignments),
        pool=pool,
        noise=noise,
        spread=spread,
        settings=_settings(study),
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    _deliver("power", out, compute)
