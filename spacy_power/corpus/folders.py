"""Choose the files of a folder, and give them ids."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_power.corpus.document import ReadOptions
from spacy_power.errors import PowerError, require
from spacy_power.files.cells import some
from spacy_power.files.documents import DOCUMENT_READERS
from spacy_power.files.litter import is_litter
from spacy_power.files.tables import TABLE_READERS
from spacy_power.files.text import suffix

TEXT_SUFFIXES = (".txt", ".text", ".md")
SUFFIXES = (*TEXT_SUFFIXES, *DOCUMENT_READERS, *TABLE_READERS, ".spacy")
# Of a folder, the first of these kinds that it has is read: a table beside texts is most often their metadata.
_KINDS = (TEXT_SUFFIXES, tuple(DOCUMENT_READERS), (".parquet",), (".json", ".jsonl", ".ndjson"), SUFFIXES)
_ONE_DOCUMENT = (*TEXT_SUFFIXES, *DOCUMENT_READERS, ".json")


def input_files(folder: Path, reading: ReadOptions) -> list[Path]:
    """List the files to read at any depth, in the same order on every system, and note whatever else is there."""
    table = Path(reading.metadata).expanduser().resolve() if isinstance(reading.metadata, str | Path) else None
    paths = [path for path in _walk(folder) if path.resolve() != table]
    present = {suffix(path) for path in paths if not path.is_dir()}
    usual = next((kind for kind in _KINDS if present.intersection(kind)), ())
    kinds = (*TEXT_SUFFIXES, *asked) if (asked := _asked_for(reading.formats)) else usual
    is_read = {path: suffix(path) in kinds and not path.is_dir() for path in paths}
    others = [path.name for path in paths if not is_read[path]]
    if not any(is_read.values()):
        found = f", only {some(others, 3)}" if others else ""
        raise PowerError(f"{folder} holds no text files or others to read ({', '.join(kinds or SUFFIXES)}){found}.")
    if others:
        read = ", ".join(sorted(present.intersection(kinds)))
        more = ",".join(kind[1:] for kind in SUFFIXES if kind in present and kind not in kinds)
        advice = f" To read more, pass --formats {more} (formats= in Python)." if more else ""
        reading.notes.add(f"Only the {read} files of {folder.name} were read, not {some(others)}.{advice}")
    return [path for path in paths if is_read[path]]


def _asked_for(formats: str | Sequence[str]) -> Sequence[str]:
    names = re.findall(r"\w+", (formats if isinstance(formats, str) else " ".join(formats or ())).lower())
    known = ["all", *(kind[1:] for kind in SUFFIXES)]
    kinds = [f".{require(name, known, 'format')}" for name in names]
    return SUFFIXES if ".all" in kinds else kinds


def file_ids(names: Sequence[str]) -> list[str]:
    """Drop the files' extensions, except where a.docx and a.pdf would then be one."""
    counts = Counter(map(without_extension, set(names)))
    return [short if counts[short := without_extension(name)] == 1 else name for name in names]


def without_extension(name: str) -> str:
    """Drop the extension of a file that is one document."""
    extension = suffix(Path(name))
    return name[: name.lower().rindex(extension)] if extension in _ONE_DOCUMENT else name


def without_wrapper(unpacked: Path) -> Path:
    """Return the one folder that a zip file holds, so that its files have the ids that they had before packing."""
    inside = [path for path in unpacked.iterdir() if not is_litter(path)]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else unpacked


def _walk(folder: Path) -> Iterator[Path]:
    """Yield files, and links to folders, which may lead in a circle."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if is_litter(path):
            continue
        if path.is_symlink() or not path.is_dir():
            yield path
        elif not _holds_results(path):
            yield from _walk(path)


def _holds_results(folder: Path) -> bool:
    """Results that are kept beside the texts are no input, or the next run would read their methods.md."""
    manifest = folder / "manifest.json"
    is_study = manifest.is_file() and b'"spacy_power.study"' in manifest.read_bytes()[:100]
    return is_study or all((folder / name).is_file() for name in ("methods.md", "events.csv", "report.html"))
