"""Find a table's header, its text column and its id column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from spacy_power.corpus.document import some
from spacy_power.errors import PowerError

_TEXT_NAMES = frozenset({"text", "fulltext", "body", "bodytext", "content", "articletext", "maintext"})
# These name the text in some tables, and a title or a number in others.
_LIKELY_TEXT_NAMES = _TEXT_NAMES | {"article", "story", "speech", "transcript", "sentence", "tweet", "comment", "post"}
_ID_NAMES = ("docid", "documentid", "id")
FILE_NAMES = ("file", "filename", *_ID_NAMES, "path", "name", "document")
_PROSE_WORDS = 3
_CLEAR_LEAD = 3


def key(name: object) -> str:
    """Reduce a column's name to what stays the same in "Full Text" and "full_text"."""
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


def is_blank(cell: object) -> bool:
    """Tell whether a cell holds nothing."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def find_header(rows: Sequence[Sequence[Any]], wanted: Iterable[str]) -> tuple[int, tuple[bool, int]] | None:
    """Find the header among a table's first rows, below any title.

    Args:
        rows: The first rows.
        wanted: Names that the header is likely to hold, beside the usual names of a text column.

    Returns:
        The header's position and a rank by which to compare readings of one file, or None if no row is a header.
    """
    known = _LIKELY_TEXT_NAMES | {key(name) for name in wanted}
    filled = [[cell for cell in row if not is_blank(cell)] for row in rows]
    candidates: dict[int, tuple[bool, int]] = {}
    for position, cells in enumerate(filled):
        is_prose = any(_is_prose(cell) and key(cell) not in known for cell in cells)
        is_known = any(key(cell) in known for cell in cells)
        if is_prose and any(width >= len(cells) > 1 or named for named, width in candidates.values()):
            break
        if cells and (not is_prose or (is_known and not candidates)):
            # Counting to the last name lets a header with an unnamed index column tie with its rows, and win.
            width = max(column for column, cell in enumerate(rows[position], 1) if not is_blank(cell))
            candidates[position] = (is_known, width if 2 * len(cells) >= width else len(cells))
    return max(candidates.items(), key=lambda item: item[1], default=None)


def _is_prose(cell: object) -> bool:
    words = len(cell.split()) if isinstance(cell, str) else 0
    return words > 12 or (words >= _PROSE_WORDS and str(cell).rstrip(" \"”'’").endswith((".", "!")))


def find_column(columns: Sequence[str], name: str, where: str) -> str:
    """Return the column that the user means, whatever its letter case."""
    matches = [name] if name in columns else [column for column in columns if key(column) == key(name)]
    if len(matches) != 1:
        raise PowerError(f"There is no column {name!r} in {where}. Its columns are {some(list(columns), 20)}.")
    return matches[0]


def find_id_column(columns: Sequence[str], usual: Sequence[str] = _ID_NAMES) -> str | None:
    """Return the column with the most usual name for ids, if there is one."""
    return next((column for name in usual for column in columns if key(column) == name), None)


def find_text_column(columns: Sequence[str], sample: Sequence[Mapping[str, Any]], where: str) -> str:
    """Return the text column if its name or its length makes it obvious, else list the candidates."""
    words = {column: _mean_words([row.get(column) for row in sample]) for column in columns}
    prose = sorted((column for column in columns if words[column] >= _PROSE_WORDS), key=lambda column: -words[column])
    named = [column for column in columns if key(column) == "text"] or [
        column for column in columns if key(column) in (_LIKELY_TEXT_NAMES if column in prose[:1] else _TEXT_NAMES)
    ]
    if len(named) == 1:
        return named[0]
    if len(columns) == 1:
        return columns[0]
    if prose and not named:
        runner_up = words[prose[1]] if len(prose) > 1 else 0
        if words[prose[0]] >= _CLEAR_LEAD * runner_up and words[prose[0]] > _PROSE_WORDS:
            return prose[0]
    raise PowerError(
        f"It is not clear which column of {where} holds the text. "
        f"Name it with --text-column (text_column= in Python): the candidates are {some(prose or list(columns), 20)}."
    )


def _mean_words(cells: Sequence[Any]) -> float:
    lengths = [len(cell.split()) for cell in cells if isinstance(cell, str) and cell.strip()]
    return fmean(lengths) if lengths else 0
