"""Find a table's text column and its id column."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.files.cells import is_blank, key, some
from spacy_power.files.headers import ID_NAMES, LIKELY_TEXT_NAMES, PROSE_WORDS, TEXT_NAMES

_CLEAR_LEAD = 3
_COUNTED_CHARS = 100_000


def find_column(columns: Sequence[str], name: str, where: str) -> str:
    """Return the column that the user means, whatever its letter case."""
    matches = [name] if name in columns else [column for column in columns if key(column) == key(name)]
    if len(matches) != 1:
        raise PowerError(f"There is no column {name!r} in {where}. Its columns are {some(list(columns), 20)}.")
    return matches[0]


def find_id_column(columns: Sequence[str]) -> str | None:
    """Return the column with the most usual name for ids, if there is one."""
    return next((column for name in ID_NAMES for column in columns if key(column) == name), None)


def find_text_column(columns: Sequence[str], sample: Sequence[Mapping[str, Any]], where: str) -> str:
    """Return the text column if its name or its length makes it obvious, else list the candidates."""
    words = {column: _mean_words([row.get(column) for row in sample]) for column in columns}
    prose = sorted((column for column in columns if words[column] >= PROSE_WORDS), key=lambda column: -words[column])
    named = [column for column in columns if key(column) == "text"] or [
        column for column in columns if key(column) in (LIKELY_TEXT_NAMES if column in prose[:1] else TEXT_NAMES)
    ]
    if len(named) == 1:
        return named[0]
    if len(columns) == 1:
        return columns[0]
    if prose and not named:
        runner_up = words[prose[1]] if len(prose) > 1 else 0
        if words[prose[0]] >= _CLEAR_LEAD * runner_up and words[prose[0]] > PROSE_WORDS:
            return prose[0]
    raise PowerError(
        f"It is not clear which column of {where} holds the text. "
        f"Name it with --text-column (text_column= in Python): the candidates are {some(prose or list(columns), 20)}."
    )


def _mean_words(cells: Sequence[Any]) -> float:
    lengths = [len(cell[:_COUNTED_CHARS].split()) for cell in cells if isinstance(cell, str) and not is_blank(cell)]
    return fmean(lengths) if lengths else 0
