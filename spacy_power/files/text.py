"""Turn a file's bytes into text."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from spacy_power.errors import PowerError
from spacy_power.files.options import FileOptions

_ENCODING_HELP = "Name its encoding with --encoding (encoding= in Python), such as cp1252 or utf-16."


def suffix(path: Path) -> str:
    """Return the extension that tells a file's format: ".csv" for "News.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(path: Path, options: FileOptions) -> Iterator[IO[str]]:
    """Open a file as text with its line ends untouched, so that offsets count the file's own characters."""
    encoding = options.encoding or "utf-8"
    opener: Callable[..., IO[str]] = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        file = opener(
            path, "rt", encoding="utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding, newline=""
        )
    except LookupError:
        raise PowerError(f"{encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16.") from None
    try:
        with file:
            # UTF-16 without its mark is valid UTF-8, in which every other character is a NUL.
            if "\0" in (start := file.read(200).rstrip("\0")) and start.count("\0") > len(start) / 4:
                raise PowerError(f"{path} is not {encoding} text. {_ENCODING_HELP}")
            file.seek(0)
            yield file
    except UnicodeError as error:
        raise PowerError(f"{path} is not {encoding} text ({error}). {_ENCODING_HELP}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PowerError(f"{path} cannot be unpacked: {error}") from None


def read_text(path: Path, options: FileOptions | None = None) -> str:
    """Read a whole text file."""
    with open_text(path, options or FileOptions()) as file:
        return file.read()
