"""Read a groups file into plain data, whose meaning `definitions` checks."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.files.plain_data import DATA_SUFFIXES, read_data
from spacy_power.files.text import suffix
from spacy_power.files.user_sheets import read_sheet

SYNONYMS = {
    "name": "group",
    "word": "words",
    "phrase": "words",
    "phrases": "words",
    "regexes": "regex",
    "entity": "entities",
}
_REMARKS = re.compile(r"(?:note|comment|remark)s?|description")
_ONE_VALUE = ("documents", "narrator", "column", "match")
# A name may hold a comma, and a regex any mark.
_SEPARATORS = {"entities": r"[;\n]", "of": r"[;\n]", "regex": r"\Z"}


def read_groups_file(path: Path) -> Mapping[str, Any]:
    """Read a YAML, JSON, CSV or Excel file into each group's definition, in which every value is text."""
    if not path.is_file():
        raise PowerError(f"There is no groups file {path}. Give a YAML or CSV file, 'pronouns' or 'narrator'.")
    groups = read_data(path) if suffix(path) in DATA_SUFFIXES else _read_table(path)
    if not groups or not isinstance(groups, Mapping):
        raise PowerError(f"{path} defines no groups. Each needs a name and its words, as in: police: [police, cop]")
    return groups


def _read_table(path: Path) -> Mapping[str, Any]:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for record in read_sheet(path, "group"):
        row = {SYNONYMS.get(key, key): value for key, value in record.items() if not _REMARKS.fullmatch(key)}
        if not row:
            continue
        if "group" not in row:
            raise PowerError(f"In {path}, the row {record} has nothing in the column 'group'. Name its group.")
        name = row.pop("group")
        group = groups[spellings.setdefault(" ".join(name.casefold().split()).rstrip("."), name)]
        for key, value in row.items():
            if key not in _ONE_VALUE:
                items = map(str.strip, re.split(_SEPARATORS.get(key, r"[;,\n]"), value))
                group.setdefault(key, []).extend(filter(None, items))
            elif group.setdefault(key, value) != value:
                raise PowerError(f"In {path}, a group has two values of {key!r}: {group[key]!r} and {value!r}.")
    return dict(groups)
