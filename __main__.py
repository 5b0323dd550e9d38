"""The command line."""

import sys

import typer

from cityw.analysis import commands as analysis_commands
from cityw.analysis import data_commands
from cityw.experiment import commands as experiment_commands
from cityw.stimuli.errors import CitywError

app = typer.Typer(
    help="Run category-learning experiments in PsychoPy and fit models to them.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (experiment_commands, analysis_commands, data_commands):
    app.add_typer(group.app)


def main() -> None:
    """Run a command, and turn bad input into one line and a non-zero exit."""
    try:
        app(prog_name="cityw")
    except (CitywError, OSError) as error:
        sys.exit(f"cityw: {error}")


if __name__ == "__main__":
    main()
