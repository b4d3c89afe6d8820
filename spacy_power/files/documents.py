"""Extract the text of Word, RTF, HTML, EPUB and PDF files, with a blank line between paragraphs."""

from __future__ import annotations

import posixpath
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from spacy_power.errors import PowerError
from spacy_power.files.archives import ZIP_ERRORS, require_loadable
from spacy_power.files.limits import HARMLESS_LOADED_BYTES
from spacy_power.files.options import FileOptions
from spacy_power.files.pdf import pdf_paragraphs
from spacy_power.files.text import read_text, suffix

_NOT_SHOWN = ("head", "script", "style", "template", "noscript", "nav", "svg")
_BLOCKS = """address article aside blockquote caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li main p
    pre section td th""".split()
_BREAK, _LINE_END = "\u2029", "\u2028"


def read_document(path: Path, options: FileOptions) -> str:
    """Return a document's text, of which no more is extracted than it takes to be over `max_chars`."""
    paragraphs, length = [], 0
    try:
        for paragraph in filter(None, map(str.strip, DOCUMENT_READERS[suffix(path)](path, options))):
            paragraphs.append(paragraph)
            if (length := length + len(paragraph)) > options.max_chars:
                break
    except PowerError:
        raise
    except ModuleNotFoundError:
        raise PowerError(f'{path.name} needs the extra `formats`: pip install "spacy_power[formats]"') from None
    # The libraries pass on whatever their parsers raise. XML's errors are SyntaxErrors, and PDFium's RuntimeErrors.
    except (*ZIP_ERRORS, SyntaxError, LookupError, ValueError, OSError) as error:
        raise PowerError(
            f"{path} is damaged, has a password or is not a {suffix(path)} file ({error}). "
            "Open it, and save it again or as plain text."
        ) from None
    return "\n\n".join(paragraphs)


def _word(path: Path, options: FileOptions) -> Iterator[str]:
    import docx

    require_loadable(path, options)
    body = docx.Document(str(path)).element.body
    # `Paragraph.text` would miss tracked insertions and the fields of a form.
    for paragraph in body.xpath(".//w:p[not(ancestor::w:p)]"):
        yield "".join(run.text for run in paragraph.xpath(".//w:r[not(ancestor::w:r or ancestor::w:moveFrom)]"))
    if body.xpath(".//w:txbxContent | .//w:footnoteReference | .//w:endnoteReference"):
        options.notes.add("The footnotes and text boxes of {} were not read.", path.name)


def _markup(path: Path, options: FileOptions) -> str:
    limit = max(HARMLESS_LOADED_BYTES, options.max_chars)
    if len(markup := read_text(path, options, limit + 1)) > limit:
        raise PowerError(f"{path} has more than {limit:,} characters with its markup. Save it as plain text.")
    return markup


def _rtf(path: Path, options: FileOptions) -> Iterable[str]:
    from striprtf.striprtf import rtf_to_text

    if not (markup := _markup(path, options)).lstrip().startswith("{\\rtf"):
        raise ValueError("it does not start as RTF does")
    # RTF writes an emoji as two halves.
    return (
        rtf_to_text(markup, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n")
    )


def _html(path: Path, options: FileOptions) -> Iterable[str]:
    return _html_paragraphs(_markup(path, options).encode())


def _html_paragraphs(markup: bytes) -> Iterator[str]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():  # After which the rest of the page is missing.
        raise ValueError(fatal[0].message)
    if root is None:
        return
    etree.strip_elements(root, *_NOT_SHOWN, with_tail=False)
    pieces, preformatted = [], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        if element.tag == "pre":
            preformatted += 1 if starts else -1
        pieces.append(_BREAK if element.tag in _BLOCKS else _LINE_END if starts and element.tag == "br" else "")
        text = (element.text if starts else element.tail) or ""
        pieces.append(text.replace("\n", _LINE_END) if preformatted else text)
    for paragraph in re.sub(r"[ \t\r\n]+", " ", "".join(pieces)).split(_BREAK):
        yield "\n".join(map(str.strip, paragraph.split(_LINE_END)))


def _epub(path: Path, options: FileOptions) -> Iterator[str]:
    """Read the chapters in the order of the book's spine."""
    from lxml import etree

    require_loadable(path, options)
    with zipfile.ZipFile(path) as book:

        def elements(name: str, tag: str) -> list[etree._Element]:
            return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False)).findall(f".//{{*}}{tag}")

        package = elements("META-INF/container.xml", "rootfile")[0].attrib["full-path"]
        items = {item.get("id"): item for item in elements(package, "item")}
        spine = [items[idref] for idref in dict.fromkeys(each.get("idref") for each in elements(package, "itemref"))]
        links = [item.attrib["href"] for item in spine if "nav" not in item.get("properties", "").split()]
        chapters = [posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(link))) for link in links]
        if "META-INF/encryption.xml" in book.namelist():
            locked = {unquote(each.get("URI", "")) for each in elements("META-INF/encryption.xml", "CipherReference")}
            if locked.intersection(chapters):
                raise PowerError(f"{path} is copy-protected (DRM), so its text cannot be read. Use another edition.")
        for chapter in dict.fromkeys(chapters):
            yield from _html_paragraphs(book.read(chapter))


DOCUMENT_READERS: dict[str, Callable[[Path, FileOptions], Iterable[str]]] = {
    ".docx": _word,
    ".pdf": pdf_paragraphs,
    ".rtf": _rtf,
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    ".epub": _epub,
}
