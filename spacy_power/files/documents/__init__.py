"""Extract what a reader sees of a document, as plain text that keeps its layout.

Paragraphs have a blank line between them, line breaks stay, and quoted paragraphs start with ">".
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from spacy_power.errors import PowerError
from spacy_power.files.archives import ZIP_ERRORS
from spacy_power.files.documents.office import read_office
from spacy_power.files.documents.pdf import read_pdf
from spacy_power.files.documents.web import read_epub, read_html
from spacy_power.files.options import FileOptions
from spacy_power.files.text import markup_bytes, read_text, suffix
from spacy_power.layout.marks import without_marks


def read_document(path: Path, options: FileOptions) -> str:
    """Return a document's text."""
    try:
        return DOCUMENT_READERS[suffix(path)](path, options).strip("\n")
    except PowerError:
        raise
    except ModuleNotFoundError:
        raise PowerError(f'{path.name} needs the extra `formats`: pip install "spacy_power[formats]"') from None
    # The libraries pass on whatever their parsers raise. PDFium's errors are RuntimeErrors.
    except (*ZIP_ERRORS, LookupError, ValueError, OSError) as error:
        raise PowerError(
            f"{path} is damaged, has a password or is not a {suffix(path)} file ({error}). "
            "Open it, and save it again or as plain text."
        ) from None


def _read_subtitles(path: Path, options: FileOptions) -> str:
    markup_bytes(path, options)  # Refuses a file that is too large.
    return without_marks(read_text(path, options)).text


DOCUMENT_READERS: dict[str, Callable[[Path, FileOptions], str]] = {
    **dict.fromkeys((".docx", ".odt", ".rtf"), read_office),
    ".pdf": read_pdf,
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".epub": read_epub,
    **dict.fromkeys((".srt", ".vtt", ".sbv"), _read_subtitles),
}
