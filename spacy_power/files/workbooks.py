"""Read one sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.errors import PowerError, require
from spacy_power.files.archives import ZIP_ERRORS, require_loadable
from spacy_power.files.cells import Record, is_blank, some
from spacy_power.files.headers import HEADER_ROWS, Rank, Row, find_header, is_prose, to_records
from spacy_power.files.limits import BLOCK
from spacy_power.files.options import FileOptions

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


class _Merged(NamedTuple):
    """A merged cell. Rows and columns count from 0."""

    column: int
    top: int
    bottom: int


class _Sheet(NamedTuple):
    is_visible: bool
    rows: Callable[[], Iterable[Row]]
    merged: Callable[[], Iterable[_Merged]]


def read_workbook(path: Path, wanted: Sequence[str], options: FileOptions) -> Iterator[Record]:
    """Read the sheet that the user chose, or the one that is likeliest to hold the data."""
    from python_calamine import CalamineError

    opener = _open_xlsx if path.suffix.lower() in (".xlsx", ".xlsm") else _open_other
    try:
        if zipfile.is_zipfile(path):
            require_loadable(path, options)
        with opener(path) as sheets:
            if name := _choose(sheets, path, wanted, options):
                rows = _unmerged(sheets[name], path, wanted, options)
                yield from to_records(enumerate(rows, 1), path, wanted, options, ragged=True)
    except PowerError:
        raise
    # openpyxl passes on whatever its parsers raise. XML's errors are SyntaxErrors.
    except (*ZIP_ERRORS, CalamineError, SyntaxError, LookupError, ValueError, TypeError, OSError) as error:
        raise PowerError(
            f"{path} is damaged, has a password or is not an Excel workbook ({error}). Save it again as .xlsx or CSV."
        ) from None


@contextmanager
def _open_xlsx(path: Path) -> Iterator[dict[str, _Sheet]]:
    """Use openpyxl, which streams the rows, and keeps long ids and dates before 1900 where calamine does not."""
    import openpyxl  # Slow to import, and most corpora do without it.

    with warnings.catch_warnings(action="ignore"):  # Of styles and charts, which are not read.
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    with closing(workbook):
        yield {
            sheet.title: _Sheet(
                sheet.sheet_state == "visible", partial(_xlsx_rows, sheet), partial(_xlsx_merged, sheet)
            )
            for sheet in workbook.worksheets
        }


def _xlsx_rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    # Excel stores a carriage return as "_x000D_".
    return ([unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in sheet.values)


def _xlsx_merged(sheet: Any) -> Iterator[_Merged]:
    """Search the sheet's XML, since openpyxl lists merged cells only if it holds every cell in memory."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        tail = b""
        while block := source.read(BLOCK):
            whole, _, tail = (tail + block).rpartition(b"<")
            for column, top, bottom in _MERGED.findall(whole):
                yield _Merged(column_index_from_string(column.decode()) - 1, int(top) - 1, int(bottom) - 1)


@contextmanager
def _open_other(path: Path) -> Iterator[dict[str, _Sheet]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def rows(name: str) -> list[Row]:
        grid = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        return [[int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row] for row in grid]

    def merged(name: str) -> list[_Merged]:
        try:
            ranges = workbook.get_sheet_by_name(name).merged_cell_ranges or []
        except CalamineError:  # It cannot list those of an .ods file.
            return []
        return [_Merged(column, top, bottom) for (top, column), (bottom, _) in ranges]

    # Given no name, calamine goes by the content, which is not always what the extension says.
    with path.open("rb") as file, closing(CalamineWorkbook.from_filelike(file)) as workbook:
        yield {
            each.name: _Sheet(
                each.visible == SheetVisibleEnum.Visible, partial(rows, each.name), partial(merged, each.name)
            )
            for each in workbook.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        }


def _choose(sheets: dict[str, _Sheet], path: Path, wanted: Sequence[str], options: FileOptions) -> str | None:
    if options.sheet is not None:
        return require(options.sheet, list(sheets), "sheet")
    starts = {name: list(islice(sheet.rows(), HEADER_ROWS)) for name, sheet in sheets.items()}
    filled = [name for name, rows in starts.items() if any(not is_blank(cell) for row in rows for cell in row)]
    chosen = max(filled, key=lambda name: (sheets[name].is_visible, _merit(starts[name], wanted)), default=None)
    if others := some([name for name in filled if name != chosen]):
        options.notes.add(
            f"Of the sheets of {{}}, only {chosen!r} was read, not {others}. "
            + (
                "Save another as a file of its own." if options.is_by_hand else "To read another, name it with --sheet."
            ),
            path.name,
        )
    return chosen


def _merit(rows: Sequence[Row], wanted: Sequence[str]) -> tuple[bool, bool, int]:
    """Rank a sheet by its header. A codebook lists the data's names too, but down a column, below its own."""
    position, rank = find_header(rows, wanted) or (0, Rank())
    is_listed = any(sum(not is_blank(cell) for cell in row) >= rank.width for row in rows[:position])
    return rank.has_wanted_name and not is_listed, rank.has_usual_name and not is_listed, rank.width


def _unmerged(sheet: _Sheet, path: Path, wanted: Sequence[str], options: FileOptions) -> Iterator[Row]:
    """Repeat a cell that is merged over several rows of data in each of them. A text counts only once."""
    header, _ = find_header(list(islice(sheet.rows(), HEADER_ROWS)), wanted) or (0, None)
    starting = defaultdict(list)
    for cell in sheet.merged():
        if header < cell.top < cell.bottom:
            starting[cell.top].append(cell)
    repeated: dict[_Merged, Any] = {}
    for number, row in enumerate(sheet.rows()):
        repeated = {cell: value for cell, value in repeated.items() if number <= cell.bottom}
        if repeated and not all(map(is_blank, row)):
            row = [*row, *[None] * (max(cell.column for cell in repeated) + 1 - len(row))]
            for cell, value in repeated.items():
                row[cell.column] = value
            options.notes.add("In {}, a cell that is merged over several rows counts for each of them.", path.name)
        for cell in starting.get(number, ()):
            if cell.column < len(row) and not is_prose(row[cell.column]):
                repeated[cell] = row[cell.column]
        yield row
