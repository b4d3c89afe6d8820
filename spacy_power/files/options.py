"""How to read a file, and what its reader should be told afterwards."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class FileOptions:
    """Settings for reading files.

    Attributes:
        encoding: The encoding of text files.
        notes: What the user should know about how they were read. The readers add to it.
    """

    encoding: str | None = None
    notes: list[str] = field(default_factory=list)
