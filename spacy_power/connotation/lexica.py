"""Read lexica: Sap et al. in both its forms, Rashkin et al., and a user's CSV or TSV."""

import csv
import hashlib
import io
import math
import re
import unicodedata
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from spacy_power.assets import fetch
from spacy_power.connotation.scores import Credit, RoleScores
from spacy_power.connotation.spelling import lemma
from spacy_power.errors import PowerError

NAMED = {"sap": "sap/agency_power.csv", "rashkin": "rashkin/full_frame_info.txt"}

_VERB_COLUMNS = ("verb", "verbs", "predicate", "lemma", "word")
_RELATION_LABELS = {"agent": 1.0, "theme": -1.0}
_LABELS = {
    **_RELATION_LABELS,
    **dict.fromkeys(("pos", "positive", "high", "+"), 1.0),
    **dict.fromkeys(("equal", "neutral", "="), 0.0),
    **dict.fromkeys(("neg", "negative", "low"), -1.0),
}
_MISSING = {"", "na", "n/a", "nan", "none", "null"}
_ROLE_HEADERS = (
    re.compile(r"(?P<dimension>.+?)\s*\((?P<role>a|t|s|o|agent|theme)\)"),
    re.compile(r"(?P<dimension>.+)[_ ](?P<role>agent|theme)"),
    re.compile(r"(?P<role>agent|theme)(?:[_ ](?P<dimension>.+))?"),
)
# Rashkin et al.'s own header: w is the writer, r the reader, s the subject and o the object.
_PERSPECTIVES = {
    "perspective(wo)": "writer_perspective(t)",
    "perspective(ws)": "writer_perspective(a)",
    "perspective(ro)": "reader_perspective(t)",
    "perspective(rs)": "reader_perspective(a)",
    "perspective(so)": "agent_theme_perspective(t)",
    "perspective(os)": "theme_agent_perspective(a)",
}


@dataclass(frozen=True)
class Lexicon:
    """Scores that raters gave to predicates.

    Attributes:
        name: "sap", "rashkin", or the file's name.
        checksum: The MD5 of the file.
        dimensions: In the order of the file's columns.
        entries: For each predicate, as a lemma, its scores on the dimensions that it was rated on.
    """

    name: str
    checksum: str
    dimensions: tuple[str, ...]
    entries: Mapping[str, Mapping[str, RoleScores]]


class _Column(NamedTuple):
    position: int
    header: str
    dimension: str
    role: Credit


_Rows = list[tuple[int, list[str]]]


def load_lexicon(name_or_path: str | PathLike[str], folder: str | PathLike[str] | None = None) -> Lexicon:
    """Read a lexicon.

    Args:
        name_or_path: "sap", "rashkin", or a CSV or TSV with a `verb` column and columns of labels or numbers.
        folder: Where to find a named lexicon instead of downloading it.

    Raises:
        PowerError: If the file is missing or malformed.
    """
    named = isinstance(name_or_path, str) and name_or_path.lower() in NAMED
    name = str(name_or_path).lower() if named else Path(name_or_path).name
    path = fetch(NAMED[name], folder) if named else Path(name_or_path).expanduser()
    if not path.is_file():
        raise PowerError(f"There is no lexicon {str(path)!r}. Give 'sap', 'rashkin' or the path of a CSV or TSV file.")
    content = path.read_bytes()
    try:
        header, rows = _read_rows(content.decode("utf-8-sig"))
        verbs = next(header.index(title) for title in _VERB_COLUMNS if title in header)
        columns = _score_columns(header, rows, verbs)
        entries = _read_entries(rows, verbs, columns)
    except UnicodeDecodeError:
        raise PowerError(f"The lexicon {path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (PowerError, csv.Error) as error:
        raise PowerError(f"The lexicon {path} cannot be read: {error}") from None
    dimensions = tuple(dict.fromkeys(column.dimension for column in columns))
    return Lexicon(name, hashlib.md5(content, usedforsecurity=False).hexdigest(), dimensions, entries)


def _read_rows(text: str) -> tuple[list[str], _Rows]:
    """Find the header, under any title, and return it with the numbered rows that are not blank."""
    for delimiter in "\t;,":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
        for _, cells in rows:
            header = [unicodedata.normalize("NFKC", cell).lower() for cell in cells]
            if sum(map(bool, header)) > 1 and any(title in header for title in _VERB_COLUMNS):
                body = [(line, row + [""] * (len(header) - len(row))) for line, row in rows if any(row)]
                for line, row in body:
                    if any(row[len(header) :]):
                        raise PowerError(f"line {line} has more cells than the header's {len(header)}.")
                return header, body
    raise PowerError("it needs a header with a 'verb' column and a column of scores, such as 'verb,power,agency'.")


def _score_columns(header: list[str], rows: _Rows, verbs: int) -> list[_Column]:
    columns: dict[tuple[str, str], _Column] = {}
    for position, title in enumerate(header):
        cells = [row[position].lower() for _, row in rows if row[position].lower() not in _MISSING]
        if position == verbs or not cells:
            continue
        column = _name_column(position, title, cells)
        is_standard = column.dimension in ("power", "agency")
        if not title or not (is_standard or any(_number(cell) is not None for cell in cells)):
            warnings.warn(f"Lexicon column {position + 1} ({title!r}) is not read as scores.", stacklevel=3)
            continue
        for role in ("agent", "theme") if column.role == "relation" else (column.role,):
            if (other := columns.setdefault((column.dimension, role), column)) is not column:
                raise PowerError(f"columns {other.header!r} and {title!r} both score the {role}. Keep one.")
    if not columns:
        raise PowerError("it has no scores. Add rows such as 'arrest,agent' under 'verb,power'.")
    return list(dict.fromkeys(columns.values()))


def _name_column(position: int, title: str, cells: list[str]) -> _Column:
    found = next(filter(None, (form.fullmatch(_PERSPECTIVES.get(title, title)) for form in _ROLE_HEADERS)), None)
    if found:
        dimension = found["dimension"] or "score"
        role: Credit = "agent" if found["role"][0] in "as" else "theme"
    else:
        dimension = title
        is_relation = title == "power" or any(_label(cell) in _RELATION_LABELS for cell in cells)
        role = "relation" if is_relation and title != "agency" else "agent"
    return _Column(position, title, re.sub(r"\W+", "_", dimension).strip("_"), role)


def _read_entries(rows: _Rows, verbs: int, columns: list[_Column]) -> dict[str, dict[str, RoleScores]]:
    entries: dict[str, dict[str, RoleScores]] = {}
    for line, row in rows:
        if not row[verbs]:
            raise PowerError(f"line {line} has no verb. Add it or delete the line.")
        predicate = lemma(row[verbs])
        for column in columns:
            if row[column.position].lower() in _MISSING:
                continue
            value = _score(row[column.position], column, line)
            entry = entries.setdefault(predicate, {})
            old = entry.get(column.dimension, RoleScores())
            new = old.updated(column.role, value)
            if any(before not in (None, after) for before, after in zip(old, new, strict=True)):
                raise PowerError(f"line {line} gives {predicate!r} a second, different {column.header!r}. Keep one.")
            entry[column.dimension] = new
    return entries


def _score(cell: str, column: _Column, line: int) -> float:
    value = _number(cell.lower())
    if value is None:
        labels = "agent, theme, equal" if column.role == "relation" else "pos, neg, equal"
        raise PowerError(f"line {line} has {cell!r} under {column.header!r}. Use {labels} or a number.")
    if column.dimension in ("power", "agency") and abs(value) > 1:
        raise PowerError(f"line {line} has {cell!r} under {column.header!r}. Rescale it to lie from -1 to 1.")
    return value


def _label(cell: str) -> str:
    """Drop the prefix of "power_agent"."""
    return cell.rpartition("_")[2]


def _number(cell: str) -> float | None:
    if _label(cell) in _LABELS:
        return _LABELS[_label(cell)]
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
