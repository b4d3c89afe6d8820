"""Find the header among a table's first rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from spacy_power.files.cells import is_blank, key

TEXT_NAMES = frozenset({"text", "fulltext", "body", "bodytext", "content", "articletext", "maintext"})
# These name the text in some tables, and a title or a number in others.
LIKELY_TEXT_NAMES = TEXT_NAMES | {"article", "story", "speech", "transcript", "sentence", "tweet", "comment", "post"}
PROSE_WORDS = 3


def find_header(rows: Sequence[Sequence[Any]], wanted: Iterable[str]) -> tuple[int, tuple[bool, int]] | None:
    """Find the header among a table's first rows, below any title.

    Args:
        rows: The first rows.
        wanted: Names that the header is likely to hold, beside the usual names of a text column.

    Returns:
        The header's position and a rank by which to compare readings of one file, or None if no row is a header.
    """
    known = LIKELY_TEXT_NAMES | {key(name) for name in wanted}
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
    return words > 12 or (words >= PROSE_WORDS and str(cell).rstrip(" \"”'’").endswith((".", "!")))
