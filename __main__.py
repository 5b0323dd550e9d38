"""The command line."""

import io
import signal
import sys
from typing import Annotated

import typer

from cityw.analysis import commands as analysis_commands
from cityw.analysis import data_commands
from cityw.experiment import commands as experiment_commands
from cityw.stimuli.errors import CitywError

# Typer turns KeyboardInterrupt into this status, and says nothing.
_CTRL_C = 130

app = typer.Typer(
    help="Run category-learning experiments in PsychoPy and fit models to them.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (experiment_commands, analysis_commands, data_commands):
    app.add_typer(group.app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"cityw {version('cityw')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def main() -> None:
    """Run a command, and turn bad input into one line and a non-zero exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows has an encoding that lacks most letters.
        sys.stdout.reconfigure(errors="replace")
    # Typer expands * and ~ for Windows, whose shells do not, but only if it reads the arguments itself.
    arguments = None if sys.argv[1:] else ["--help"]
    try:
        status = app(arguments, prog_name="cityw", standalone_mode=False)
    except typer.Abort:
        sys.exit("cityw: stopped")
    except typer.TyperException as error:
        typer.echo(f"cityw: {error.format_message().rstrip('.')} (see --help)", err=True)
        sys.exit(2)
    except (CitywError, OSError) as error:
        sys.exit(f"cityw: {error}")
    if status == _CTRL_C:
        # Python now waits for any thread that is compiling. One more Ctrl-C ends that, with no traceback.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        typer.echo("cityw: stopped with Ctrl-C", err=True)
    sys.exit(status)


if __name__ == "__main__":
    main()
