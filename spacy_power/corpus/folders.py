"""Choose the files of a folder, and give them ids."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from spacy_power.corpus.document import ReadOptions
from spacy_power.errors import PowerError, require
from spacy_power.files.cells import some
from spacy_power.files.documents import DOCUMENT_READERS, read_document
from spacy_power.files.litter import is_litter
from spacy_power.files.options import FileOptions
from spacy_power.files.tables import TABLE_READERS
from spacy_power.files.text import holds_json, read_text, suffix

TEXT_SUFFIXES = (".txt", ".text", ".md")
SUFFIXES = (*TEXT_SUFFIXES, *DOCUMENT_READERS, *TABLE_READERS, ".spacy")
_DOCUMENTS = (*TEXT_SUFFIXES, *DOCUMENT_READERS)
# Of a folder, the first of these kinds that it has is read: a table beside documents is most often their metadata.
_KINDS = (_DOCUMENTS, (".parquet",), (".json", ".jsonl", ".ndjson"), SUFFIXES)
_ONE_DOCUMENT = (*_DOCUMENTS, ".json")
_ABOUT_THE_CORPUS = re.compile(
    r"(?i)[\d_]*(?:(?:read[ _-]?me|code[ _-]?book|data[ _-]dictionary)(?:[._ -].*)?"
    r"|(?:licen[cs]e|copying|changelog|citation)(?:\.\w+)?)"  # But not "Licence to Kill".
)
# A file is a copy of one of its name if that has this share of its pairs of words.
_SAME_WORDS = 0.7


def kind_of(path: Path) -> str:
    """Return a file's extension, or ".jsonl" for a dump of records that has none or is named as a text."""
    return ".jsonl" if suffix(path) in ("", ".txt") and path.is_file() and holds_json(path) else suffix(path)


def input_files(folder: Path, reading: ReadOptions) -> list[Path]:
    """List the files to read at any depth, in the same order on every system, and note whatever else is there."""
    table = Path(reading.metadata).expanduser().resolve() if isinstance(reading.metadata, str | Path) else None
    paths = [path for path in _walk(folder) if path.resolve() != table]
    readable = {path: kind for path in paths if not path.is_dir() and (kind := kind_of(path)) in SUFFIXES}
    readable = {path: kind for path, kind in readable.items() if not _ABOUT_THE_CORPUS.fullmatch(path.name)} or readable
    present = set(readable.values())
    usual = next((kind for kind in _KINDS if present.intersection(kind)), ())
    kinds = (*TEXT_SUFFIXES, *asked) if (asked := _asked_for(reading.formats)) else usual
    chosen = {path: kind for path, kind in readable.items() if kind in kinds}
    others = [path.name for path in paths if path not in chosen]
    if not chosen:
        found = f", only {some(others, 3)}" if others else ""
        raise PowerError(f"{folder} holds no text files or others to read ({', '.join(kinds or SUFFIXES)}){found}.")
    if others:
        more = ",".join(kind[1:] for kind in SUFFIXES if kind in present and kind not in kinds)
        advice = f" To read more, pass --formats {more} (formats= in Python)." if more else ""
        read = ", ".join(sorted(set(chosen.values())))
        reading.notes.add(f"Only the {read} files of {folder.name} were read, not {some(others)}.{advice}")
    for copy in () if asked else _copies([path for path in chosen if chosen[path] in _DOCUMENTS], reading):
        reading.notes.add("Left out for being another file's text in a second format: {}.", copy.name)
        del chosen[copy]
    return list(chosen)


def _copies(paths: Sequence[Path], reading: ReadOptions) -> Iterator[Path]:
    """Yield the likes of a.pdf beside a.docx, if they say the same. The plainer format is kept."""
    namesakes = defaultdict(list)
    for path in sorted(paths, key=lambda path: _DOCUMENTS.index(suffix(path))):
        namesakes[without_extension(path.name)].append(path)
    quiet = FileOptions(encoding=reading.encoding, max_chars=reading.max_chars)
    for group in (group for group in namesakes.values() if suffix(group[0]) != suffix(group[-1])):
        kept: list[tuple[str, set[tuple[str, str]]]] = []
        for path in group:
            text = (
                read_document(path, quiet)
                if suffix(path) in DOCUMENT_READERS
                else read_text(path, quiet, quiet.max_chars)
            )
            words = set(pairwise(re.findall(r"[^\W\d]+", text.lower())))
            if any(kind != suffix(path) and len(words & other) >= _SAME_WORDS * len(words) for kind, other in kept):
                yield path
            else:
                kept.append((suffix(path), words))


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
