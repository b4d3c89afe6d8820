"""Read marked sheets, of either kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import AGENT_SHARE, VOCABULARY
from spacy_power.analysis.validation.keys import Key
from spacy_power.connotation.scores import IN_CONTEXT, parse_label
from spacy_power.errors import PowerError, require
from spacy_power.files.user_sheets import read_sheet
from spacy_power.phrasing import clip

Sheets = str | PathLike[str] | Sequence[str | PathLike[str]]

CHECKS = ("entity", "role", "direction")
NOBODY = "none"

_MARKS = {**dict.fromkeys(("y", "yes", "1", "true"), 1.0), **dict.fromkeys(("n", "no", "0", "false"), 0.0)}
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+")
_SHOWN = 60

_Row = Mapping[str, str]


def rating_scale(dimension: str) -> dict[str, float]:
    """Return the words that a person rates with, and their scores."""
    if dimension in IN_CONTEXT:
        return {"very high": 1.0, "high": 0.5, "neutral": 0.0, "low": -0.5, "very low": -1.0}
    return {"high": 1.0, "neutral": 0.0, "low": -1.0}


def read_marks(sheets: Sheets) -> pd.DataFrame:
    """Return a row for each row of each sheet.

    Every row has its `sheet`, its `place` there, the `item` that it shares with other people's copies, its `stratum`
    and `stratum_events`. Rows of an open sheet have 1, 0 or NaN under each of the `CHECKS`. Rows of a blind one have
    the fields of their `Key`, and the person's own `their_subjects`, `their_role` and `rating`.
    """
    paths = [Path(each).expanduser() for each in ([sheets] if isinstance(sheets, str | PathLike) else sheets)]
    if not paths or len({path.resolve() for path in paths}) < len(paths):
        raise PowerError("Give one or more marked sheets, each of them once.")
    tables = [pd.DataFrame(_rows(path)).assign(sheet=number) for number, path in enumerate(paths)]
    marks = pd.concat(tables, ignore_index=True)
    designs = marks[["dimension", "names", "filters"]].astype(str).drop_duplicates() if is_blind(marks) else marks[:1]
    if len(designs) > 1 or marks.groupby("stratum")["stratum_events"].nunique().max() > 1:
        raise PowerError(
            f"The rows of {', '.join(map(str, paths))} were not drawn alike. Give copies of one sheet, or sheets of "
            "one kind that were drawn from one study with the same groups, filters and dimension."
        )
    return marks


def is_blind(marks: pd.DataFrame) -> bool:
    """Whether the marks come from blind sheets."""
    return "rating" in marks


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    rows = [row for row in read_sheet(path, "sentence") if row]
    blind = any("key" in row for row in rows)
    if not blind and not any("stratum" in row and "stratum_events" in row for row in rows):
        raise PowerError(
            f"{path} is not a validation sheet, or its columns 'stratum' and 'stratum_events' (or 'key') changed."
        )
    asked = ["entity", "role", "rating"] if blind else [f"{check}_correct" for check in CHECKS]
    if not any(column in row for row in rows for column in asked):
        raise PowerError(
            f"Nothing is marked in {path}. Write {'your answers' if blind else 'yes or no'} under {', '.join(asked)}."
        )
    for number, row in enumerate(rows, 1):
        place = f"{path}, event {number} (row {row.line})"
        try:
            yield {"place": place, **(_blind_row(row) if blind else _open_row(row))}
        except PowerError as error:
            raise PowerError(f"{place}: {error}") from None


def _open_row(row: _Row) -> dict[str, Any]:
    size = row.get("stratum_events", "")
    size = re.sub(r"\D", "", size) if _GROUPED_DIGITS.fullmatch(size) else re.sub(r"[.,]0+$", "", size)
    if "stratum" not in row or not size.isdecimal() or not float(size):
        raise PowerError("its 'stratum' or 'stratum_events' was changed. Restore it, or delete the row.")
    marks = {}
    for check in CHECKS:
        cell = row.get(f"{check}_correct")
        if cell is not None and cell.lower() not in _MARKS:
            raise PowerError(f"it has {clip(cell, _SHOWN)!r} under {check}_correct. Write yes or no.")
        marks[check] = np.nan if cell is None else _MARKS[cell.lower()]
    # A spreadsheet may have turned the id 007 into 7.
    item = "\n".join(row.get(column, "").lstrip("'0") for column in ("stratum", "doc_id", "frame_id", "entity", "role"))
    return {"item": item, "stratum": row["stratum"].lstrip("'"), "stratum_events": float(size), **marks}


def _blind_row(row: _Row) -> dict[str, Any]:
    key = Key.decode(row.get("key", ""))
    if key is None:
        raise PowerError("its 'key' was changed. Restore it, or delete the row.")
    role = require(row["role"].lower(), VOCABULARY["role"], "role") if "role" in row else None
    if key.dimension == AGENT_SHARE:
        rating = np.nan if role is None else float(role == "agent")
    else:
        rating = _rating(row["rating"], key.dimension) if "rating" in row else np.nan
    subjects = _subjects(row["entity"], key.names) if "entity" in row else None
    return {"item": key.row, **key._asdict(), "their_subjects": subjects, "their_role": role, "rating": rating}


def _rating(cell: str, dimension: str) -> float:
    scale = rating_scale(dimension)
    value = scale.get(" ".join(cell.lower().split()), parse_label(cell.lstrip("'")))
    if value is None or (abs(value) > 1 and dimension in ("power", "agency", *IN_CONTEXT)):
        raise PowerError(
            f"it has {clip(cell, _SHOWN)!r} under rating. Write {', '.join(scale)}, or a number from -1 to 1."
        )
    return value


def _subjects(cell: str, names: list[str]) -> list[int]:
    """Read a name, several with ";" between them, or "none"."""
    known = {_plain(name): at for at, name in enumerate(names)}
    answers = [_plain(cell)] if _plain(cell) in known else [_plain(each) for each in cell.split(";") if each.strip()]
    for answer in answers:
        require(answer, [*known, NOBODY], "choice of entity")
    return sorted({known[answer] for answer in answers if answer != NOBODY})


def _plain(name: str) -> str:
    return " ".join(name.casefold().split()).lstrip("'")
