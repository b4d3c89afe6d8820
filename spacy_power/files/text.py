"""Turn a file's bytes into text."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from spacy_power.errors import PowerError
from spacy_power.files.limits import BLOCK, HARMLESS_LOADED_BYTES, HARMLESS_STREAMED_BYTES, require_unpacked_size
from spacy_power.files.options import FileOptions

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# In order of preference. Among all code pages a guess goes wrong on English: "Søren" becomes "Sřren".
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# A curly quotation mark, a dash or a small accented letter in UTF-8, as cp1252 shows it.
_GARBLED = re.compile("â€|Ã[¡-¿]")
_SNIFFED_CHARS = 200
_UTF8_TAIL_BYTES = 1000
_UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    # Forums' dumps are packed with the largest window that there is.
    ".zst": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"[^"\n]+"\s*:')


def suffix(path: Path) -> str:
    """Return the extension that tells a file's format: ".csv" for "News.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz").removesuffix(".zst")).suffix


def holds_json(path: Path) -> bool:
    """Tell a dump of records, whatever its name, from a text."""
    with _open_bytes(path, is_checked=False) as file:
        return bool(_JSON_START.match(file.read(_SNIFFED_CHARS)))


def markup_bytes(path: Path, options: FileOptions) -> bytes:
    """Read a file whose markup a library is about to load whole."""
    limit = max(HARMLESS_LOADED_BYTES, options.max_chars)
    with _open_bytes(path) as file:
        if len(markup := file.read(limit + 1)) > limit:
            raise PowerError(f"{path} has more than {limit:,} characters with its markup. Save it as plain text.")
    return bytes(markup)


def read_text(path: Path, options: FileOptions | None = None, limit: int = -1) -> str:
    """Read a text file, or its first `limit` characters."""
    with open_text(path, options or FileOptions()) as file:
        return file.read(limit)


@contextmanager
def open_text(path: Path, options: FileOptions) -> Iterator[IO[str]]:
    """Open a file as text with its line ends untouched, so that offsets count the file's own characters."""
    with _open_bytes(path) as raw:
        encoding = _encoding(path, _sample(raw), options)
        raw.seek(0)
        try:
            file = io.TextIOWrapper(raw, "utf-8-sig" if encoding == "utf-8" else encoding, newline="")
            # UTF-16 without its mark is valid in every encoding, with a NUL for every other character.
            start = file.read(_SNIFFED_CHARS).rstrip("\0")
            if start.count("\0") > len(start) / 4:
                raise PowerError(f"{path} is not text, or is UTF-16 without its mark (utf-16-le): {_help(options)}")
            file.seek(0)
            yield file
        except UnicodeError as error:
            raise PowerError(f"{path} is not {encoding} text throughout ({error}): {_help(options)}") from None


@contextmanager
def _open_bytes(path: Path, *, is_checked: bool = True) -> Iterator[Any]:
    try:
        unpack = _UNPACKERS.get(path.suffix.lower())
        with unpack(path) if unpack else path.open("rb") as file:
            while unpack and is_checked and file.read(BLOCK):
                require_unpacked_size(path, file.tell(), HARMLESS_STREAMED_BYTES)
            file.seek(0)
            yield file
    except (gzip.BadGzipFile, zstd.ZstdError, EOFError, zlib.error) as error:
        raise PowerError(f"{path} cannot be unpacked: {error}") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise PowerError(f"Cannot open {path}: {error.strerror}.") from None


def _help(options: FileOptions) -> str:
    return (
        "save it as UTF-8." if options.is_by_hand else "save it as UTF-8, or name its --encoding (encoding= in Python)."
    )


def _sample(file: IO[bytes]) -> bytes:
    """Return the first block that is not plain ASCII, ending between two characters."""
    block = next((block for block in iter(partial(file.read, BLOCK), b"") if not block.isascii()), b"")
    while not block[-2:].isascii() and len(block) < BLOCK + _UTF8_TAIL_BYTES and (more := file.read(2)):
        block += more
    return block


def _encoding(path: Path, sample: bytes, options: FileOptions) -> str:
    if options.encoding:
        try:
            "".encode(options.encoding)
        except LookupError:
            raise PowerError(f"{options.encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16.") from None
        encoding = codecs.lookup(options.encoding).name
        if _GARBLED.search(sample.decode(encoding, "ignore")):
            options.notes.add(f"As {encoding}, {{}} has garbled letters. Try it without --encoding.", path.name)
        return encoding
    if not sample:
        return "utf-8"
    # No text is too messy to count: the only question is which encodings can read it.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    possible = [name for match in matches for name in match.could_be_from_charset]
    if not possible:
        raise PowerError(f"{path} is not text in UTF-8, UTF-16 or cp1252: {_help(options)}")
    encoding = codecs.lookup(min(possible, key=_ENCODINGS.index)).name
    if encoding == "cp1252" and _GARBLED.search(sample.decode(encoding)):
        raise PowerError(f"{path} is UTF-8 in some places and not in others, or is cut off: {_help(options)}")
    if encoding != "utf-8":
        doubt = f" If its accents come out wrong, {_help(options)}" * (encoding == "cp1252")
        options.notes.add(f"The encoding of {{}} was taken to be {encoding}.{doubt}", path.name)
    return encoding
