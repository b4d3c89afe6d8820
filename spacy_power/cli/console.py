"""What the command line prints. Results go to standard output; progress, notes and errors to standard error."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from spacy_power.phrasing import printable

if TYPE_CHECKING:
    import pandas as pd

_SIGNED = re.compile(r"power|agency|score|difference|effect_size|low|high|baseline")
_LOG_WIDTH = 240


def _plain(text: object, style: str = "") -> Text:
    """Keep users' text from being read as rich's markup or as a terminal's commands."""
    return Text(printable(text), style=style)


def tell(message: str, label: str = "", style: str = "") -> None:
    """Print a message to standard error."""
    Console(stderr=True).print(_plain(label, style) + _plain(message), soft_wrap=True)


def note(message: str) -> None:
    """Print something that the user should know."""
    tell(message, "Note: ", "yellow")


def warning(message: str) -> None:
    """Print a reason to doubt a result."""
    tell(message, "Warning: ", "bold yellow")


def error(message: str) -> None:
    """Print what went wrong."""
    tell(message, "Error: ", "bold red")


def write(text: str) -> None:
    """Print a result that is text."""
    print(printable(text))


def show(frame: pd.DataFrame) -> None:
    """Print a table, without the columns that are empty. Its notes, which are long, go below it."""
    import pandas as pd

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    frame = frame.replace("", None).dropna(axis="columns", how="all") if len(frame) else frame
    notes = {}
    if "note" in frame:
        notes = {text: f"[{number}]" for number, text in enumerate(frame["note"].dropna().unique(), 1)}
        frame = frame.assign(note=frame["note"].map(notes))
    for name, column in frame.items():
        is_number = pd.api.types.is_numeric_dtype(column)
        table.add_column(_plain(name), justify="right" if is_number else "left", overflow="fold")
    for row in frame.itertuples(index=False, name=None):
        cells = zip(map(str, frame.columns), row, strict=True)
        table.add_row(*(_plain("" if pd.isna(value) else _format(name, value)) for name, value in cells))
    console = Console()
    (console if console.is_terminal else Console(width=_LOG_WIDTH)).print(table)
    for text, number in notes.items():
        console.print(_plain(f"{number} ", "bold yellow") + _plain(text), soft_wrap=True)


def _format(column: str, value: Any) -> str:
    if not isinstance(value, float):
        return str(value).removesuffix(" 00:00:00")
    if column in ("p", "p_holm"):
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    return f"{value:+.2f}" if _SIGNED.search(column) and "confidence" not in column else f"{value:.2f}"


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows how much of a total is done: as a bar, or in a log as a line for each tenth."""
    console = Console(stderr=True)
    columns = ("Analysing", BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), "left:", TimeRemainingColumn())
    # No refreshing thread: worker processes are forked while the bar is up.
    bar = Progress(
        *columns, console=console, auto_refresh=False, disable=not console.is_terminal, speed_estimate_period=600
    )
    tenths: set[int] = set()

    def update(done: int, total: int) -> None:
        if not bar.tasks:
            if done:
                tell(f"Going on from an earlier run, which did {done / total:.0%}.")
            bar.add_task("", total=total, completed=done)
        bar.update(bar.task_ids[0], completed=done, refresh=True)
        tenth = 10 * done // max(total, 1)
        if bar.disable and tenth and tenth not in tenths:
            tenths.add(tenth)
            tell(f"Analysed {done / total:.0%}")

    with bar:
        yield update
