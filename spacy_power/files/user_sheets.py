"""Read a small table that a user typed or marked: a cast, groups or a validation sheet."""

import unicodedata
from pathlib import Path

from spacy_power.files.cells import Record, as_text
from spacy_power.files.options import typed_by_hand
from spacy_power.files.tables import read_table


def read_sheet(path: Path, key: str) -> list[Record]:
    """Read the table that has the column `key`. Headers are in lower case, and cells are texts or left out."""
    with typed_by_hand() as options:
        return [
            Record({_plain(name): text for name, cell in record.items() if (text := as_text(cell))}, line=record.line)
            for record in read_table(path, [key], options)
        ]


def _plain(header: str) -> str:
    return "_".join(unicodedata.normalize("NFKC", header).lower().split())
