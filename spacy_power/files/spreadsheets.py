"""Tables that people open in spreadsheets: written so that text stays text."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import pandas as pd
from pandas.api import types

from spacy_power.errors import PowerError
from spacy_power.files.cells import EXCEL_CELL_CHARS, as_text
from spacy_power.files.writing import whole_file

# A spreadsheet runs a cell that starts like this, unless it is a plain number.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_NUMBER = r"[+-]?\d+(\.\d+)?"
_CREATED = datetime(2000, 1, 1)  # Fixed, so that the same tables give the same bytes.
_NARROW, _WIDE = 17, 60
_MEASURED_ROWS = 200


def write_csv(table: pd.DataFrame, file: str | Path | IO[str], *, header: bool = True) -> None:
    """Write a table as UTF-8, with an apostrophe before any text that a spreadsheet would take for a formula."""
    safe = table.copy(deep=False)
    for name, column in table.items():
        if types.infer_dtype(column, skipna=True) in ("string", "mixed", "mixed-integer"):
            safe[name] = _defused(column)
    safe.columns = list(_defused(pd.Series(table.columns)))
    with whole_file(Path(file).expanduser()) if isinstance(file, str | Path) else nullcontext(file) as target:
        safe.to_csv(target, index=False, header=header, lineterminator="\r\n", float_format="%.12g")


def _defused(column: pd.Series) -> pd.Series:
    text = column.astype("string")
    risky = text.str.match(_FORMULA).fillna(False)
    if not risky.any():
        return text
    return text.mask(risky & ~text.str.fullmatch(_NUMBER).fillna(False), "'" + text)


def write_workbook(table: pd.DataFrame, path: Path, choices: Mapping[str, Sequence[str]]) -> None:
    """Write a table for someone to fill in with Excel, with a menu of `choices` in some columns."""
    with _new_workbook(path) as workbook:
        sheet = _add_sheet(workbook, "Sheet", table, workbook.add_format({"text_wrap": True, "valign": "top"}))
        for column, name in enumerate(table):
            if name in choices:
                menu = {"validate": "list", "source": list(choices[name]), "show_error": False}
                sheet.data_validation(1, column, len(table), column, menu)


def require_new_form(path: Path) -> None:
    """Refuse a path that no table to fill in can be written to."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise PowerError(f"Cannot write {path}. Give a name that ends in .xlsx or .csv.")
    if path.exists():
        raise PowerError(f"{path} exists, and may hold someone's marks. Choose another name, or delete it.")


def write_form(table: pd.DataFrame, path: Path, choices: Mapping[str, Sequence[str]] | None = None) -> None:
    """Write a table for someone to fill in, to a new CSV or Excel file."""
    require_new_form(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".csv":
        write_csv(table, path)
    else:
        write_workbook(table, path, choices or {})


def write_sheets(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write tables as one workbook, with a sheet for each."""
    with _new_workbook(path) as workbook:
        for name, table in tables.items():
            _add_sheet(workbook, name, table, None)


@contextmanager
def _new_workbook(path: Path) -> Iterator[Any]:
    from xlsxwriter import Workbook

    # A full disk should raise the system's own error, which XlsxWriter would wrap.
    content = io.BytesIO()
    workbook = Workbook(content, {"in_memory": True})
    workbook.set_properties({"created": _CREATED})
    yield workbook
    workbook.close()
    with whole_file(path) as draft:
        draft.write_bytes(content.getvalue())


def _add_sheet(workbook: Any, name: str, table: pd.DataFrame, style: Any) -> Any:
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    bold = workbook.add_format({"bold": True})
    for column, (title, values) in enumerate(table.items()):
        sheet.write_string(0, column, str(title), bold)
        is_long = values.head(_MEASURED_ROWS).map(lambda value: len(str(value))).astype(float).mean() > _WIDE
        sheet.set_column(column, column, _WIDE if is_long else _NARROW)
        filled = values.notna().to_numpy()
        for row, value in zip((filled.nonzero()[0] + 1).tolist(), values[filled].tolist(), strict=True):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value, style)
            elif isinstance(value, int | float) and math.isfinite(value):
                sheet.write_number(row, column, value, style)
            elif text := value if isinstance(value, str) else as_text(value):
                sheet.write_string(row, column, _for_excel(text), style)
    return sheet


def _for_excel(text: str) -> str:
    """Mark where a text is cut to fit a cell, and keep XlsxWriter from taking "<r>...</r>" for its own markup."""
    text = text if len(text) <= EXCEL_CELL_CHARS else text[: EXCEL_CELL_CHARS - 1] + "…"
    return f" {text}" if text.startswith("<r>") else text
