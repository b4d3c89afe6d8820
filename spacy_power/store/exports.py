"""The files that are written beside a study or in a folder of their own, and which of them are still ours to replace.

A hidden record lists the checksum of each. A file that differs from it is the user's, and stays.
"""

from __future__ import annotations

import hashlib
import json
import shutil
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.files.cells import some
from spacy_power.files.litter import is_litter
from spacy_power.store.manifest import read_manifest, study_id
from spacy_power.store.pending import write_to_disk

_ALWAYS = (
    *("report.html", "events.csv", "entities.csv", "pairs.csv", "verb_counts.csv", "coverage.csv"),
    *("tables.xlsx", "methods.md", "references.bib"),
)
_WITH_GROUPS = ("group_scores.csv", "wordings.csv", "members.csv", "comparisons.csv", "group_pairs.csv")
_WITH_BY = ("scores_by.csv",)
_WITH_BOTH = ("comparisons_by.csv", "comparisons_within.csv")
FILES = (*_ALWAYS, *_WITH_GROUPS, *_WITH_BY, *_WITH_BOTH)

_RECORD = ".written.json"
_RECORD_FORMAT = "spacy_power.written/1"
_DRAFT = ".export"
# The first release kept no record. Its report has this near the top.
_SIGNATURE = b'<meta name="generator" content="spacy_power'
_UNRECORDED = tuple(name for name in FILES if name not in ("tables.xlsx", "members.csv", "group_pairs.csv"))


def expected(*, has_groups: bool, has_by: bool) -> tuple[str, ...]:
    """Name the files that an export may write."""
    return _ALWAYS + _WITH_GROUPS * has_groups + _WITH_BY * has_by + _WITH_BOTH * (has_groups and has_by)


def require_replaceable(folder: Path, names: Iterable[str]) -> None:
    """Refuse to go on if one of these files is there, and is not as we wrote it."""
    recorded, unrecorded = _read_record(folder).get("files", {}), _unrecorded(folder)
    for name in names:
        if (folder / name).exists() and name not in unrecorded and not _is_as_written(folder / name, recorded):
            problem = "was edited after spacy_power wrote it" if name in recorded else "was not written by spacy_power"
            raise PowerError(f"{folder / name} {problem}, so it is kept. Rename it, or choose another folder.")


@contextmanager
def drafting(folder: Path, manifest: Mapping[str, Any]) -> Iterator[Path]:
    """Give a folder to write a study's files in, and then move them into `folder`: a failure leaves no half table."""
    if folder.exists() and not folder.is_dir():
        raise PowerError(f"{folder} is a file. The results need a folder.")
    study, resident = study_id(manifest), read_manifest(folder)
    record = _read_record(folder)
    if resident and study_id(resident) != study:
        raise PowerError(f"{folder} holds another study, whose tables are kept. Choose another folder.")
    if not resident and record.get("study") not in (None, study) and _still_ours(folder):
        raise PowerError(f"{folder} holds the tables of another study. Choose another folder, or delete those.")
    require_replaceable(folder, _ALWAYS)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=_DRAFT) as name:
        yield (draft := Path(name))
        new = {name: [_checksum(draft / name)] for name in FILES if (draft / name).exists()}
        require_replaceable(folder, new)
        _set_aside(folder, [name for name in _unrecorded(folder) if [_checksum(folder / name)] != new.get(name)])
        old = {name: [_checksum(folder / name)] for name in _still_ours(folder)}
        # While files are moved, either version of each is ours.
        _write_record(folder, study, {name: old.get(name, []) + new.get(name, []) for name in old | new})
        for name in old | new:
            if name in new:
                (draft / name).replace(folder / name)
            else:
                (folder / name).unlink()
        _write_record(folder, study, new)


def withdraw(folder: Path) -> None:
    """Remove the files that describe a study which is being replaced, except those that are the user's."""
    _set_aside(folder, _unrecorded(folder))
    for name in _still_ours(folder):
        (folder / name).unlink()
    remove_drafts(folder)


def remove_drafts(folder: Path) -> None:
    """Remove what a run left in a claimed folder when it was killed while writing its tables."""
    for draft in folder.glob(f"{_DRAFT}*"):
        if draft.is_dir() and all(path.name in FILES or is_litter(path) for path in draft.iterdir()):
            shutil.rmtree(draft)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_as_written(path: Path, recorded: Mapping[str, list[str]]) -> bool:
    return path.name in recorded and path.is_file() and _checksum(path) in recorded[path.name]


def _still_ours(folder: Path) -> list[str]:
    recorded = _read_record(folder).get("files", {})
    return [name for name in FILES if _is_as_written(folder / name, recorded)]


def _read_record(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        return {}
    is_whole = isinstance(record, dict) and record.get("format") == _RECORD_FORMAT
    return record if is_whole and isinstance(record.get("files"), dict) else {}


def _write_record(folder: Path, study: str, files: Mapping[str, list[str]]) -> None:
    draft = folder / f"{_RECORD}.new"
    write_to_disk(draft, json.dumps({"format": _RECORD_FORMAT, "study": study, "files": files}).encode())
    draft.replace(folder / _RECORD)


def _unrecorded(folder: Path) -> list[str]:
    """List the files of an export that has no record, of which nobody can tell whether they were edited."""
    report = folder / "report.html"
    if _read_record(folder) or not report.is_file():
        return []
    with report.open("rb") as file:
        is_ours = _SIGNATURE in file.read(1000)
    # The report goes last, since it vouches for the others.
    return [name for name in reversed(_UNRECORDED) if is_ours and (folder / name).is_file()]


def _set_aside(folder: Path, names: list[str]) -> None:
    if not names:
        return
    aside = next(path for number in count(1) if not (path := folder / f"earlier_tables_{number}").exists())
    aside.mkdir()
    for name in names:
        (folder / name).rename(aside / name)
    warnings.warn(f"The earlier {some(names[::-1], 3)} may have been edited, and are now in {aside}.", stacklevel=2)
