"""Spell the cells of a table alike, whatever kind of file they come from."""

from __future__ import annotations

import json
import re
import unicodedata
from datetime import date, time
from numbers import Real
from typing import Any

EXCEL_CELL_CHARS = 32_767
_SURROGATE = re.compile("[\ud800-\udfff]")


class Record(dict[str, Any]):
    """One row of a table: its cells, by the names of their columns.

    Attributes:
        line: Its number in the file, for messages; 0 if the format has none.
        label: Its label in the index of a table that pandas saved.
    """

    def __init__(self, cells: Any = (), *, line: int = 0, label: str | None = None) -> None:
        super().__init__(cells)
        self.line, self.label = line, label


def key(name: object) -> str:
    """Reduce a column's name to what stays the same in "Full Text" and "full_text"."""
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFKC", str(name))).casefold()


def is_blank(cell: object) -> bool:
    """Tell whether a cell holds nothing."""
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def storable(text: str) -> str:
    """Replace the halves of broken emoji, which no file can hold, keeping the length."""
    return _SURROGATE.sub("\ufffd", text)


def as_text(value: Any) -> str | None:
    """Spell a cell of any type as a CSV file would, or return None if it is empty."""
    # By name, since importing pandas would delay the refusal of bad input.
    if type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Real) and value != value):
        return None
    if isinstance(value, float):
        value = int(value) if value.is_integer() else value
    if hasattr(value, "ndim") and value.ndim:
        value = value.tolist()
    if isinstance(value, date | time):
        value = value.isoformat().removesuffix("T00:00:00")
    elif isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else unicodedata.normalize("NFC", storable(str(value))).strip() or None


def some(values: list[str], limit: int = 5) -> str:
    """List the first few values for a message, and count the rest."""
    shown = ", ".join(repr(value if len(value) <= 80 else value[:77] + "...") for value in values[:limit])
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit:,} more"
