"""What the readers take and give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from spacy_power.files.options import FileOptions

if TYPE_CHECKING:
    import pandas as pd

DateOrder = Literal["day-first", "month-first"]


class Document(NamedTuple):
    """One text of the corpus.

    Attributes:
        doc_id: Unique in the corpus.
        text: The user's own text, which every offset points into.
        metadata: The other columns.
        parse: A DocBin of one Doc, if the user gave the text already parsed.
        section: If it is one section of a longer text, its number, its title and the length of its heading.
    """

    doc_id: str
    text: str
    metadata: dict[str, Any]
    parse: bytes | None = None
    section: tuple[int, str, int] | None = None


@dataclass(kw_only=True)
class ReadOptions(FileOptions):
    """How to read a corpus; `analyze` describes the settings."""

    text_column: str | None = None
    id_column: str | None = None
    metadata: str | Path | pd.DataFrame | None = None
    dates: str | None = None
    formats: str | Sequence[str] = ()
