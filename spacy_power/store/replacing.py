"""Replace a study, so that its folder gives the old one or the new one, whole, wherever a run is stopped.

The new study is written in a hidden folder inside the old one's. One rename then marks it as whole. From there on the
replacement only goes forward, in steps that can be repeated, and whoever next opens the folder finishes them.
"""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.store import exports
from spacy_power.store.manifest import MANIFEST, differences, read_manifest
from spacy_power.store.parts import remove_part

_UNFINISHED = ".replacement"
_WHOLE = ".replacement-whole"


def prepare(folder: Path, manifest: Mapping[str, Any]) -> Path:
    """Return the folder in which to write a new study. It keeps what an earlier try at the same study finished."""
    new = folder / _UNFINISHED
    with suppress(PowerError):
        if (begun := read_manifest(new)) and not differences(begun, manifest):
            return new
    (new / MANIFEST).unlink(missing_ok=True)  # First, so that no manifest ever stands over another's parts.
    if new.exists():
        shutil.rmtree(new)
    new.mkdir()
    return new


def commit(folder: Path) -> None:
    """Put the study that was written where `prepare` said in the old one's place."""
    (folder / _UNFINISHED).rename(folder / _WHOLE)
    finish(folder)


def is_being_replaced(folder: Path) -> bool:
    """Tell whether a folder's parts are, for now, a mixture of two studies'."""
    return (folder / _WHOLE / MANIFEST).exists()


def finish(folder: Path) -> None:
    """Take whatever steps of a replacement are left, in a claimed folder."""
    new = folder / _WHOLE
    if is_being_replaced(folder) and (manifest := read_manifest(new)):
        exports.withdraw(folder)
        for table in sorted(new.rglob("*.parquet")):
            target = folder / table.relative_to(new)
            target.parent.mkdir(parents=True, exist_ok=True)
            table.replace(target)
        for part in sorted(folder.glob("parts/" + "[0-9]" * 6)):
            if part.is_dir() and int(part.name) >= manifest["n_parts"]:
                remove_part(part)
        (new / MANIFEST).replace(folder / MANIFEST)
    if new.exists():
        shutil.rmtree(new)
