"""Saving and loading, which is the same for every component."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, Self


class StoredInOneFile(ABC):
    """Gives a component `to_disk` and `from_disk` from its `to_bytes` and `from_bytes`."""

    file_name: ClassVar[str]

    @abstractmethod
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize all that the component needs, so that no path in its settings is read again."""

    @abstractmethod
    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the saved state in place of whatever the settings name."""

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the component to a folder."""
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / self.file_name).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Read the component from a folder."""
        return self.from_bytes((Path(path) / self.file_name).read_bytes())
