"""The command `spacy-power`. Each command imports what it needs, so that help and refusals come at once."""

import errno
import gc
import io
import sys
import warnings
from typing import Annotated

import typer
from typer import Option

from spacy_power import __version__
from spacy_power.cli import analyze, console, outputs, own_scores, people, plot, questions, verbs
from spacy_power.errors import PowerError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spacy-power {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Measure how much power and agency texts give their people."""


for _command in (
    analyze.analyze,
    people.doubts,
    people.reassign,
    people.cast,
    outputs.report,
    plot.plot,
    questions.compare,
    questions.trend,
    questions.decompose,
    questions.members,
    questions.entity_table,
    questions.sensitivity,
    questions.sample,
    questions.validate,
    questions.methods,
    own_scores.label,
    own_scores.add_scores,
    own_scores.teach,
    verbs.verbs,
):
    app.command(no_args_is_help=True)(_command)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    console.note(str(message))


def main() -> None:
    """Run the command line, turning bad input and a full disk into one message."""
    gc.set_threshold(50_000)  # Loading and parsing make many objects and few cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Redirected, it may have an encoding that lacks "Ł".
            stream.reconfigure(errors="backslashreplace")
    warnings.showwarning = _show_warning
    try:
        app(prog_name="spacy-power")
    except PowerError as error:
        console.error(str(error))
        sys.exit(1)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        console.error(f"{error}." + (" Make room, and run the same command again to go on." if is_full else ""))
        sys.exit(1)
