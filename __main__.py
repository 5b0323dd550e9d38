"""The command line."""

import io
import sys

import typer

from cityw.analysis import commands as analysis_commands
from cityw.analysis import data_commands
from cityw.experiment import commands as experiment_commands
from cityw.stimuli.errors import CitywError

app = typer.Typer(
    help="Run category-learning experiments in PsychoPy and fit models to them.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (experiment_commands, analysis_commands, data_commands):
    app.add_typer(group.app)


def main() -> None:
    """Run a command, and turn bad input into one line and a non-zero exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows has an encoding that lacks most letters.
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="cityw", standalone_mode=False))
    except typer.Abort:
        sys.exit("cityw: stopped")
    except typer.TyperException as error:
        typer.echo(f"cityw: {error.format_message().rstrip('.')} (see --help)", err=True)
        sys.exit(2)
    except (CitywError, OSError) as error:
        sys.exit(f"cityw: {error}")


if __name__ == "__main__":
    main()
