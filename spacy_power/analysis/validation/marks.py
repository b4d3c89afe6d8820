"""Read marked sheets, of either kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import AGENT_SHARE, BY_VERB, VOCABULARY
from spacy_power.analysis.validation.keys import Key
from spacy_power.connotation.scores import parse_label
from spacy_power.errors import PowerError, require
from spacy_power.files.user_sheets import read_sheet
from spacy_power.phrasing import clip

Sheets = str | PathLike[str] | Sequence[str | PathLike[str]]

CHECKS = ("entity", "role", "direction")
NOBODY = "none"
# The scale of docs/rating-guide.md. Its "x" marks what is no event, or no person's.
STEPS = {"very high": 2, "high": 1, "neutral": 0, "low": -1, "very low": -2}
_NO_EVENT = "x"

_MARKS = {**dict.fromkeys(("y", "yes", "1", "true"), 1.0), **dict.fromkeys(("n", "no", "0", "false"), 0.0)}
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+")
_SHOWN = 60

_Row = Mapping[str, str]


def rating_choices(graded: bool) -> list[str]:
    """Return the words that a person rates with. The verbs' labels have no degrees."""
    return list(STEPS) if graded else [word for word, step in STEPS.items() if abs(step) < 2]


def read_marks(sheets: Sheets) -> pd.DataFrame:
    """Return a row for each row of each sheet.

    Every row has its `sheet`, its `place` there, the `item` that it shares with other people's copies, its `dimension`,
    `stratum` and `stratum_events`. Rows of an open sheet have 1, 0 or NaN under each of the `CHECKS`. Rows of a
    blind one have the fields of their `Key`, and the person's own `their_subjects`, `their_role` and `rating`.
    """
    paths = [Path(each).expanduser() for each in ([sheets] if isinstance(sheets, str | PathLike) else sheets)]
    if not paths or len({path.resolve() for path in paths}) < len(paths):
        raise PowerError("Give one or more marked sheets, each of them once.")
    tables = [pd.DataFrame(_rows(path)).assign(sheet=number) for number, path in enumerate(paths)]
    marks = pd.concat(tables, ignore_index=True)
    if is_blind(marks) and marks["draw"].nunique() > 1:
        marks["stratum"] += " " + marks["draw"].astype(str)
    designs = marks[["dimension", "names", "filters"]].astype(str).drop_duplicates() if is_blind(marks) else marks[:1]
    if len(designs) > 1 or marks.groupby("stratum")["stratum_events"].nunique().max() > 1:
        raise PowerError(
            f"The rows of {', '.join(map(str, paths))} were not drawn alike. Give copies of one sheet, or sheets of "
            "one kind that were drawn with the same groups, filters and dimension."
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
    about = {"item": item, "stratum": row["stratum"].lstrip("'"), "stratum_events": float(size)}
    return {**about, "dimension": row.get("direction", "").partition(" ")[2], **marks}


def _blind_row(row: _Row) -> dict[str, Any]:
    key = Key.decode(row.get("key", ""))
    if key is None:
        raise PowerError("its 'key' was changed. Restore it, or delete the row.")
    sentence = row.get("sentence", "")
    if _NO_EVENT in (row.get(column, "").lower() for column in ("role", "rating")):
        row = {"entity": NOBODY}
    role = require(row["role"].lower(), VOCABULARY["role"], "role") if "role" in row else None
    if key.dimension == AGENT_SHARE:
        rating = np.nan if role is None else float(role == "agent")
    else:
        rating = _rating(row["rating"], key) if "rating" in row else np.nan
    subjects = _subjects(row["entity"], key.names) if "entity" in row else None
    answers = {"their_subjects": subjects, "their_role": role, "rating": rating}
    return {"item": key.event_id or str(key.row), "sentence": sentence, **key._asdict(), **answers}


def _rating(cell: str, key: Key) -> float:
    """Return a rating on the scale of our scores."""
    word, in_context = " ".join(cell.lower().split()), key.graded
    value = STEPS.get(word, parse_label(cell.lstrip("'")))
    is_step = word in STEPS or bool(key.event_id)  # On a sheet of format 1, a number is a score.
    is_ours = in_context or key.dimension in BY_VERB
    if value is None or (is_ours and abs(value) > 1 + is_step):
        words = ", ".join(rating_choices(key.graded))
        limit = 2 if key.event_id and in_context else 1
        advice = f"Write {words}, or a number from -{limit} to {limit}."
        raise PowerError(f"it has {clip(cell, _SHOWN)!r} under rating. {advice}")
    if in_context:
        return value / 2 if is_step else value
    return float(np.clip(value, -1, 1)) if is_ours or word in STEPS else value


def _subjects(cell: str, names: list[str]) -> list[int]:
    """Read a name, several with ";" between them, or "none"."""
    known = {_plain(name): at for at, name in enumerate(names)}
    answers = [_plain(cell)] if _plain(cell) in known else [_plain(each) for each in cell.split(";") if each.strip()]
    for answer in answers:
        require(answer, [*known, NOBODY], "choice of entity")
    return sorted({known[answer] for answer in answers if answer != NOBODY})


def _plain(name: str) -> str:
    return " ".join(name.casefold().split()).lstrip("'")
