"""Write files aside, so that they can then be moved into a study's folder whole."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def pending(folder: Path) -> Iterator[Path]:
    """Give an empty folder inside a claimed one, and remove it afterwards."""
    draft = folder / ".pending"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_to_disk(path: Path, content: bytes) -> None:
    """Write and wait for the disk, or a power cut could leave a renamed file whose bytes never reached it."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
