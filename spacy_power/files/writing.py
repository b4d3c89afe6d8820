"""Write a file whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_power.errors import PowerError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` only if nothing goes wrong."""
    if path.is_symlink() or (path.exists() and not path.is_file()):  # Such as /dev/stdout, which must stay what it is.
        yield path
        return
    if not path.parent.is_dir():
        raise PowerError(f"Cannot write {path}: there is no folder {path.parent}.")
    with TemporaryDirectory(dir=path.parent, prefix=".writing") as folder:
        yield (draft := Path(folder, path.name))
        draft.replace(path)
