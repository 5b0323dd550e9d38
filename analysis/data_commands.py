"""The commands that look at data, share them or delete them. Imports are inside them, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from ..stimuli.errors import CitywError

app = typer.Typer()

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="THEIRS=OURS",
        help="Read another program's files: slider.response=response renames a column, response:f=left "
        "translates a value, and task:=city-w supplies a missing column. Repeat it for each rule.",
    ),
]
PathsArgument = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Study folders, data folders or files. Default: data."),
]
DEFAULT_PATHS = [Path("data")]


def parse_columns(rules: list[str] | None) -> dict[str, str]:
    """Turn the `--column` options into the `columns` of `load`."""
    columns: dict[str, str] = {}
    for rule in rules or []:
        theirs, _, ours = (part.strip() for part in rule.rpartition("="))
        if not theirs:
            raise CitywError(f"--column {rule}: write THEIRS=OURS, such as slider.response=response")
        if columns.setdefault(theirs, ours) != ours:
            raise CitywError(f"--column {theirs} is given as both {columns[theirs]!r} and {ours!r}")
    return columns


@app.command()
def status(paths: PathsArgument = None, column: ColumnOption = None) -> None:
    """Show who has finished, the balance, and timing faults."""
    from .display.table import from_frame
    from .display.terminal import say
    from .report.console import print_blocks
    from .sharing.status import status

    state = status(paths or DEFAULT_PATHS, parse_columns(column))
    tables = [from_frame("People", state.people.loc[:, (state.people != "").any()], state.summary)]
    if len(state.balance):
        tables.append(from_frame("Balance", state.balance))
    if len(state.timing):
        verdict = (
            f"{len(state.faults)} of {len(state.timing)} sessions had an exposure off by more than a frame. "
            f"The worst error was {state.timing['worst_error_ms'].max():.1f} ms."
        )
        faults = state.faults[["participant", "task", "faults", "timed_trials", "worst_error_ms"]]
        tables.append(from_frame("Timing", faults, verdict))
    print_blocks(tables)
    for note in state.notes:
        say(note)


@app.command()
def export(
    paths: PathsArgument = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or an earlier export.")] = Path(
        "export"
    ),
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The dataset's name.")] = None,
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What the dataset is.")] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the old and new IDs to a private CSV file.")
    ] = None,
    keep_ids: Annotated[bool, typer.Option("--keep-ids", help="Do not replace the IDs.")] = False,
    keep_details: Annotated[
        bool, typer.Option("--keep-details", help="Keep the dates and machine details.")
    ] = False,
    keep_column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Include one question, or a column of your own.")
    ] = None,
    keep_answers: Annotated[
        bool, typer.Option("--keep-answers", help="Include the answers to all questions.")
    ] = False,
    column: ColumnOption = None,
) -> None:
    """Write a folder to share, laid out as Psych-DS."""
    from .display.terminal import say
    from .sharing.export import export

    shared = export(
        paths or DEFAULT_PATHS,
        out,
        columns=parse_columns(column),
        name=name,
        description=description,
        key=key,
        keep_ids=keep_ids,
        keep_details=keep_details,
        keep_columns=keep_column or (),
        keep_answers=keep_answers,
    )
    whose = "their own" if keep_ids else "new"
    say(f"Wrote {shared.folder}. Participants: {len(shared.ids)}, under {whose} IDs.")
    for note in shared.notes:
        say(note)


IdArgument = Annotated[str, typer.Argument(metavar="ID")]
StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study folder.")]
CopiesOption = Annotated[
    list[Path] | None,
    typer.Option("--data", metavar="DIR", help="A folder to search; repeat it for each copy."),
]


def _places(study: Path, data: list[Path] | None) -> list[Path]:
    """Return where to search for one person's data."""
    from ..experiment.enrolment.study import data_folder
    from ..experiment.settings import settings_file
    from .data.files import as_paths

    return as_paths(data or [study if settings_file(study) else data_folder(study, None)])


@app.command()
def note(
    participant: IdArgument,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What happened, in quotes.")],
    study: StudyOption = Path(),
    data: CopiesOption = None,
    column: ColumnOption = None,
) -> None:
    """Keep a note about a person's session."""
    from .sharing.annotation import annotate

    for path in annotate(_places(study, data), participant, "note", text, parse_columns(column)):
        typer.echo(f"Noted in {path}")


@app.command()
def exclude(
    participant: IdArgument,
    reason: Annotated[
        str, typer.Argument(metavar="REASON", help="Reports and exports print it, so name nobody.")
    ],
    study: StudyOption = Path(),
    data: CopiesOption = None,
    column: ColumnOption = None,
) -> None:
    """Exclude a person from the analysis, and keep their data."""
    from .sharing.annotation import annotate

    annotate(_places(study, data), participant, "exclude", reason, parse_columns(column))
    typer.echo(
        f"{participant} is excluded, and their data are kept. To undo this: cityw include {participant}"
    )


@app.command()
def include(
    participant: IdArgument,
    study: StudyOption = Path(),
    data: CopiesOption = None,
    column: ColumnOption = None,
) -> None:
    """Undo `exclude`."""
    from .sharing.annotation import annotate

    annotate(_places(study, data), participant, "include", "", parse_columns(column))
    typer.echo(f"{participant} is no longer excluded by hand. The study's exclusion rules still apply.")


@app.command()
def withdraw(
    participant: IdArgument,
    study: StudyOption = Path(),
    data: CopiesOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
    column: ColumnOption = None,
) -> None:
    """Delete a person's data, after confirmation."""
    from ..experiment.enrolment.study import data_folder
    from ..experiment.settings import settings_file
    from ..experiment.storage.data_folder import withdraw
    from ..experiment.storage.ids import check_id, replacement_id
    from .sharing.withdrawal import find_traces

    participant, places = check_id(participant), _places(study, data)
    traces = find_traces(places, participant, parse_columns(column))
    traces.require_data(participant, places)
    by_hand = [
        f"{path} also holds other people: delete the rows of {participant} in it" for path in traces.shared
    ]
    for line in [*traces.files, *(f"Kept: {note}" for note in by_hand + traces.notes)]:
        typer.echo(line)
    if traces.files and not (yes or typer.confirm(f"Delete these files of {participant} for good?")):
        raise CitywError("nothing was deleted")
    # The folders that sessions run in come first: nothing is deleted while this person's is running.
    homes = [
        data_folder(place, None) if settings_file(place) else place for place in places if place.is_dir()
    ]
    for folder in dict.fromkeys([*homes, *(path.parent for path in traces.files)]):
        withdraw(folder, participant, [path for path in traces.files if path.parent == folder])
    if by_hand:
        raise CitywError(f"{participant} is not fully withdrawn: {'; '.join(by_hand)}")
    typer.echo(
        f"{participant} is withdrawn. Delete any other copies too, and make any report or export again. "
        f"A replacement can run as {replacement_id(participant, traces.used_ids)}."
    )
