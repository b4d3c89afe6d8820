"""How to read files, and what their reader should be told afterwards."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from spacy_power.files.cells import some
from spacy_power.files.limits import MAX_CHARS


class Notes:
    """Remarks on how files were read. One that holds for many files is made once."""

    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = {}

    def add(self, remark: str, name: str | None = None) -> None:
        """Keep a remark. If it is about a file, its first "{}" stands for the names of all such files."""
        self._names.setdefault(remark, {}).update({} if name is None else {name: None})

    def __iter__(self) -> Iterator[str]:
        return (
            remark.replace("{}", some(list(names)), 1) if names else remark for remark, names in self._names.items()
        )


@dataclass(kw_only=True)
class FileOptions:
    """Settings for reading files.

    Attributes:
        encoding: The encoding of text files, if it is not to be found for each.
        sheet: The name of the sheet to read from a workbook, if it is not the likeliest.
        max_chars: The length of the longest document.
        is_by_hand: Whether this is a small file such as groups. Its rows may leave out their last fields, and no
            option of the corpus applies to it.
        notes: What the user should know. The readers add to it.
    """

    encoding: str | None = None
    sheet: str | None = None
    max_chars: int = MAX_CHARS
    is_by_hand: bool = False
    notes: Notes = field(default_factory=Notes)

    @property
    def max_cell_chars(self) -> int:
        """The most that is read of one cell. A lower `max_chars` is checked later, when the document has its id."""
        return max(self.max_chars, MAX_CHARS)


@contextmanager
def typed_by_hand() -> Iterator[FileOptions]:
    """Give the options for a small file such as groups or a lexicon, and turn its notes into a warning."""
    options = FileOptions(is_by_hand=True)
    yield options
    if notes := " ".join(options.notes):
        warnings.warn(notes, stacklevel=4)
