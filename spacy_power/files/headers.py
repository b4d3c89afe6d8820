"""Find the header among a table's first rows, and name the cells below by it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.errors import PowerError
from spacy_power.files.cells import Record, is_blank, key
from spacy_power.files.options import FileOptions

HEADER_ROWS = 30
TEXT_NAMES = frozenset({"text", "fulltext", "body", "bodytext", "content", "articletext", "maintext", "selftext"})
# These name the text in some tables, and a title or a number in others.
LIKELY_TEXT_NAMES = TEXT_NAMES | {"article", "story", "speech", "transcript", "sentence", "tweet", "comment", "post"}
ID_NAMES = ("docid", "documentid", "id")
PROSE_WORDS = 3
UNNAMED = re.compile(r"column_\d+")

_USUAL_NAMES = LIKELY_TEXT_NAMES | {*ID_NAMES, "file", "filename"}
_FORM_NAMES = frozenset({"timestamp", "name", "email", "emailaddress", "age", "gender", "date", "respondent"})
_LONGEST_NAME_WORDS = 12
_LONGEST_NAME_CHARS = 1000
_FIGURE = re.compile(r"[-+]?\d[\d\s.,:/T-]*")

Row = Sequence[Any]


class Rank(NamedTuple):
    """How much a row looks like a header. The greater wins, also between two readings of one file."""

    has_wanted_name: bool = False
    has_usual_name: bool = False
    width: int = 0


def find_header(rows: Sequence[Row], wanted: Iterable[str]) -> tuple[int, Rank] | None:
    """Return the header's position, below any title, and its rank; or None if the rows start with data.

    Args:
        rows: The first rows.
        wanted: Names that the header is likely to hold, beside the usual ones.
    """
    wanted = {key(name) for name in wanted}
    candidates: dict[int, Rank] = {}
    data_widths: list[int] = []
    for position, row in enumerate(rows):
        cells = [str(cell)[:_LONGEST_NAME_CHARS].strip() for cell in row if not is_blank(cell)]
        if not cells:
            continue
        names = set(map(key, cells))
        # Counting to the last name lets a header with an unnamed index column tie with its rows, and win.
        width = _width(row) if 2 * len(cells) >= _width(row) else len(cells)
        rank = Rank(bool(names & wanted), bool(names & _USUAL_NAMES), width)
        if _holds_data([cell for cell in cells if key(cell) not in wanted], rank):
            if any(_is_named(above) or above.width >= len(cells) > 1 for above in candidates.values()):
                break
            # A survey's questions are sentences too.
            is_form = names & _FORM_NAMES or _stands_over_figures(row, rows[position + 1 :])
            if not _is_named(rank) and (any(map(_is_figure, cells)) or not is_form):
                data_widths += [width] * (width > 1)
                continue
        # Below a row of data, a row without a known name is more data.
        if _is_named(rank) or not any(width <= above for above in data_widths):
            candidates[position] = rank
    return max(candidates.items(), key=lambda item: item[1], default=None)


def _is_named(rank: Rank) -> bool:
    return rank.has_wanted_name or rank.has_usual_name


def _width(row: Row) -> int:
    return max(column for column, cell in enumerate(row, 1) if not is_blank(cell))


def _holds_data(cells: Sequence[str], rank: Rank) -> bool:
    """Tell a row with a sentence, or with a figure beside a phrase, from a row of names."""
    has_phrase = any(len(cell.split()) >= PROSE_WORDS for cell in cells)
    return any(map(is_prose, cells)) or (has_phrase and not _is_named(rank) and _is_figure(cells[0]))


def is_prose(cell: object) -> bool:
    """Tell whether a cell is too long for a name, or is a sentence."""
    words = len(cell.split(maxsplit=_LONGEST_NAME_WORDS)) if isinstance(cell, str) else 0
    return words > _LONGEST_NAME_WORDS or (words >= PROSE_WORDS and str(cell).rstrip(" \"”'’").endswith((".", "!")))


def _is_figure(cell: object) -> bool:
    return bool(_FIGURE.fullmatch(str(cell).strip()))


def _stands_over_figures(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether some word of a row has only numbers or dates under it."""
    for column, name in enumerate(row):
        cells = [each[column] for each in below if len(each) == len(row) and not is_blank(each[column])]
        if cells and len(row) > 1 and not is_blank(name) and not is_prose(name) and all(map(_is_figure, cells)):
            return True
    return False


def to_records(
    numbered: Iterable[tuple[int, Row]],
    path: Path,
    wanted: Sequence[str],
    options: FileOptions,
    *,
    ragged: bool = False,
) -> Iterator[Record]:
    """Name the cells of a grid by its header. The rows of a `ragged` grid may end anywhere."""
    numbered = iter(numbered)
    first = list(islice(numbered, HEADER_ROWS))
    if all(is_blank(cell) for _, row in first for cell in row):
        return
    found = find_header([row for _, row in first], wanted)
    if found is None:
        example = ",".join(wanted[:1]) or "id,text"
        raise PowerError(
            f"{path} has no header. Add a first row that names the columns, such as: {example}"
            + "\nIf its first row is a survey's question, give that as --text-column." * (not wanted)
        )
    position = found[0]
    header_line, header = first[position]
    if any(not is_blank(cell) for _, row in first[:position] for cell in row):
        options.notes.add(f"In {{}}, the header is row {header_line}; rows above it were not read.", path.name)
    names = column_names(header, str(path))
    needed = 0 if ragged or options.is_by_hand else _width(header)
    for line, row in chain(first[position + 1 :], numbered):
        if all(map(is_blank, row)) and (len(names) > 1 or list(row) != [""]):
            continue
        if len(row) < needed or not (ragged or all(map(is_blank, row[len(names) :]))):
            raise PowerError(
                f"In {path}, the header has {len(names)} fields and row {line} has {len(row)}. "
                "A cell that holds the separator or a line break must be in quotation marks."
            )
        record = Record(line=line)
        for column in range(max(len(names), len(row))):
            cell = row[column] if column < len(row) else None
            if not is_blank(cell) or (column < len(names) and not is_blank(header[column])):
                record[names[column] if column < len(names) else _unnamed(column)] = cell
        yield record


def column_names(header: Iterable[Any], where: str) -> list[str]:
    """Tidy a header, numbering the columns that have no name."""
    names = [_unnamed(column) if is_blank(cell) else str(cell).strip() for column, cell in enumerate(header)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise PowerError(f"{where} has two columns named {repeated[0]!r}. Rename one.")
    return names


def _unnamed(column: int) -> str:
    return f"column_{column + 1}"
