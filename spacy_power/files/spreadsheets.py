"""Tables that people open in spreadsheets: written so that text stays text, and read back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

import pandas as pd
from pandas.api import types

from spacy_power.files.cells import as_text
from spacy_power.files.tables import read_table

# A spreadsheet runs a cell that starts like this, unless it is a plain number.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_NUMBER = r"[+-]?\d+(\.\d+)?"


def write_csv(table: pd.DataFrame, file: str | Path | IO[str], *, header: bool = True) -> None:
    """Write a table as UTF-8, with an apostrophe before any text that a spreadsheet would take for a formula."""
    safe = table.copy(deep=False)
    for name, column in table.items():
        if types.infer_dtype(column, skipna=True) in ("string", "mixed", "mixed-integer"):
            safe[name] = _defused(column)
    safe.columns = list(_defused(pd.Series(table.columns)))
    safe.to_csv(file, index=False, header=header, lineterminator="\r\n", float_format="%.12g")


def _defused(column: pd.Series) -> pd.Series:
    text = column.astype("string")
    risky = text.str.match(_FORMULA).fillna(False)
    if not risky.any():
        return text
    return text.mask(risky & ~text.str.fullmatch(_NUMBER).fillna(False), "'" + text)


def write_workbook(table: pd.DataFrame, path: Path, choices: Mapping[str, Sequence[str]]) -> None:
    """Write a table for someone to fill in with Excel, with a menu of `choices` in some columns."""
    from openpyxl import Workbook  # Slow to import.
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook()
    sheet = workbook.active
    sheet.freeze_panes = "A2"
    for number, (name, values) in enumerate(table.items(), 1):
        header = sheet.cell(1, number, name)
        header.font = Font(bold=True)
        for row, value in enumerate(values.tolist(), 2):
            is_text = isinstance(value, str)
            cell = sheet.cell(row, number, ILLEGAL_CHARACTERS_RE.sub(" ", value) if is_text else value)
            cell.data_type = "s" if is_text else "n"  # Or text that starts with "=" is a formula.
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        letter = header.column_letter
        sheet.column_dimensions[letter].width = 60 if values.astype(str).str.len().mean() > 60 else 17
        if name in choices:
            menu = DataValidation(type="list", formula1=f'"{",".join(choices[name])}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{len(table) + 1}")
            sheet.add_data_validation(menu)
    workbook.save(path)


def read_sheet(path: Path, key: str) -> list[dict[str, str]]:
    """Read the CSV, TSV or Excel table that has the column `key`, with plain headers and without blank cells."""
    return [
        {"_".join(name.lower().split()): text for name, cell in record.items() if (text := as_text(cell))}
        for record in read_table(path, [key])
    ]
