"""What the readers take and give."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from spacy_power.files.cells import some as some
from spacy_power.files.options import FileOptions

if TYPE_CHECKING:
    import pandas as pd

MAX_CHARS = 10_000_000
DateOrder = Literal["day-first", "month-first"]


class Document(NamedTuple):
    """One text of the corpus.

    Attributes:
        doc_id: Unique in the corpus.
        text: The user's own text, which every offset points into.
        metadata: The other columns.
        parse: A DocBin of one Doc, if the user gave the text already parsed.
    """

    doc_id: str
    text: str
    metadata: dict[str, Any]
    parse: bytes | None = None


@dataclass
class ReadOptions:
    """How to read a corpus (`analyze` describes the settings), and notes on what was passed over."""

    text_column: str | None = None
    id_column: str | None = None
    metadata: str | Path | pd.DataFrame | None = None
    encoding: str | None = None
    dates: str | None = None
    max_chars: int = MAX_CHARS
    notes: list[str] = field(default_factory=list)

    @property
    def files(self) -> FileOptions:
        """The settings for each file, whose notes go to these."""
        return FileOptions(encoding=self.encoding, notes=self.notes)
