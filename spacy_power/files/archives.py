"""Open zip files, and the formats that are zip files inside, within the limits."""

from __future__ import annotations

import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_power.errors import PowerError
from spacy_power.files import limits
from spacy_power.files.options import FileOptions

# zipfile raises RuntimeError for a password and for a method of packing that it lacks.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_SAYS_UTF8 = 0x800


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Unpack a zip file into a temporary folder of the same name."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, path.name)
        folder.mkdir()
        try:
            with zipfile.ZipFile(path) as archive:
                limits.require_unpacked_size(path, _size(archive), limits.HARMLESS_STREAMED_BYTES)
                for member in archive.infolist():
                    member.filename = _name_of(member)
                if len(set(archive.namelist())) < len(archive.namelist()):
                    raise PowerError(f"{path} holds two files of the same name. Unpack it yourself, and keep one.")
                archive.extractall(folder, archive.infolist())
        except (*ZIP_ERRORS, OSError) as error:
            raise PowerError(f"{path} cannot be unpacked ({error}). Unpack it yourself, and give the folder.") from None
        try:
            yield folder
        except PowerError as error:
            raise PowerError(str(error).replace(str(folder), str(path))) from None


def _name_of(member: zipfile.ZipInfo) -> str:
    """Macs write names in UTF-8 without saying so, and some programs on Windows part them with backslashes."""
    name = member.filename
    with suppress(UnicodeError):
        name = name if member.flag_bits & _SAYS_UTF8 else name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def require_loadable(path: Path, options: FileOptions) -> None:
    """Check a workbook, Word file or EPUB, whose XML a library is about to load whole."""
    with zipfile.ZipFile(path) as archive:
        limits.require_unpacked_size(path, _size(archive), limits.HARMLESS_LOADED_BYTES)
        for member in archive.infolist():
            if member.file_size > options.max_cell_chars and member.filename.endswith("ml"):
                with archive.open(member) as file:
                    blocks = (block.decode("latin-1") for block in iter(partial(file.read, limits.BLOCK), b""))
                    limits.require_short_texts(path, blocks, "<", options.max_cell_chars)


def _size(archive: zipfile.ZipFile) -> int:
    """Add up the sizes that the members declare, beyond which zipfile does not read."""
    return sum(member.file_size for member in archive.infolist())
