"""Find the text files of a folder."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spacy_power.corpus.document import ReadOptions
from spacy_power.errors import PowerError
from spacy_power.files.cells import some
from spacy_power.files.text import suffix

TEXT_SUFFIXES = (".txt", ".text", ".md")


def text_files(folder: Path, reading: ReadOptions) -> list[Path]:
    """List the text files at any depth, in the same order on every system, and note whatever else is there."""
    table = Path(reading.metadata).expanduser().resolve() if isinstance(reading.metadata, str | Path) else None
    texts, others = [], []
    for path in _walk(folder):
        if suffix(path) in TEXT_SUFFIXES and not path.is_dir():
            texts.append(path)
        elif path.resolve() != table:
            others.append(path.name)
    if not texts:
        advice = f" To read {some(others, 3)}, name each as an input." if others else ""
        raise PowerError(f"{folder} holds no text files ({', '.join(TEXT_SUFFIXES)}).{advice}")
    if others:
        reading.notes.append(f"Only the text files of {folder.name} were read, not {some(others)}.")
    return texts


def _walk(folder: Path) -> Iterator[Path]:
    """Yield files, and links to folders, which may lead in a circle."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith((".", "__MACOSX")):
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
