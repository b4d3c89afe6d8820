"""Hold a study's folder for one writer at a time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from spacy_power.errors import PowerError
from spacy_power.files.litter import is_litter
from spacy_power.store import replacing
from spacy_power.store.manifest import DamagedManifestError, read_manifest


def holds_study(folder: Path) -> bool:
    """Tell whether a folder holds a study, be it unfinished or damaged."""
    try:
        return read_manifest(folder) is not None
    except DamagedManifestError:
        return True


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Lock a new, empty or study folder for writing."""
    if folder.exists() and not folder.is_dir():
        raise PowerError(f"{folder} is a file. The output needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    others = sorted(path.name for path in folder.iterdir() if not is_litter(path))
    if others and not holds_study(folder):
        raise PowerError(f"{folder} holds other files, such as {others[0]}. Choose a new or empty folder.")
    # One lock object per path, so that a thread that holds the folder can claim it again.
    lock = FileLock(folder.resolve() / ".lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise PowerError(f"Another run is writing to {folder}. Wait for it, or choose another folder.") from None
    try:
        replacing.finish(folder)
        yield
    finally:
        lock.release()
