"""Read HTML and EPUB as a browser shows them."""

from __future__ import annotations

import posixpath
import re
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import turbohtml
from turbohtml import Element
from turbohtml.cssom import computed_style

from spacy_power.errors import PowerError
from spacy_power.files.archives import require_loadable
from spacy_power.files.documents.office import quoted
from spacy_power.files.options import FileOptions
from spacy_power.files.text import markup_bytes, read_text

_NOT_SHOWN = "[hidden], dialog:not([open]), nav, noscript, svg, select, button, textarea, iframe, object, video, audio"
_STRUCK = "del, s, strike"
_NOTE_MARKS = r"""sup:has(a), a:has(> sup:only-child), rt, .pagenum, [role=doc-noteref], [role=doc-pagebreak],
    [epub\:type~=noteref], [epub\:type~=pagebreak]"""
# The library would draw these as a grid or a list, or run them together.
_BLOCKS = "table, caption, tbody, thead, tfoot, tr, td, th, ul, ol, li, center, fieldset, legend, form, hgroup, dialog"
_SELF_CLOSED = re.compile(rb"<(?!br\b)(\w+)\b([^<>]*)/>")


def read_html(path: Path, options: FileOptions) -> str:
    """Return a page's text, in the encoding that it declares, or else as any text file is read."""
    markup = markup_bytes(path, options)
    is_declared = not options.encoding and re.search(rb"(?i)<meta[^<>]+charset", markup[:4096])
    return _shown(turbohtml.parse(markup if is_declared else read_text(path, options)))


def _shown(page: Any) -> str:
    for element in [
        e for e in page.select("body :is([class], [id], [style])") if computed_style(e)["display"] == "none"
    ]:
        element.extract()
    page.remove(f"{_NOT_SHOWN}, {_STRUCK}, {_NOTE_MARKS}")
    for element in page.select(_BLOCKS):
        element.wrap(Element("div"))
    page.strip_tags(_BLOCKS)
    for element in page.select("blockquote:not(blockquote blockquote)"):
        lines = Element("pre")
        lines.set_text(quoted("\n".join(map(str.strip, element.to_text().splitlines()))))
        element.replace_with(lines)
    return str(page.to_text())


def read_epub(path: Path, options: FileOptions) -> str:
    """Read the chapters in the order of the book's spine."""
    require_loadable(path, options)
    with zipfile.ZipFile(path) as book:

        def elements(name: str, tag: str) -> list[Any]:
            found = turbohtml.parse(book.read(name), encoding="utf-8").select("*")
            return [element.attrs for element in found if element.tag.rpartition(":")[2] == tag]

        package = elements("META-INF/container.xml", "rootfile")[0]["full-path"]
        items = {item["id"]: item for item in elements(package, "item")}
        spine = [items[each["idref"]] for each in elements(package, "itemref")]
        links = [item["href"] for item in spine if "nav" not in item.get("properties", "").split()]
        chapters = [posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(link))) for link in links]
        if "META-INF/encryption.xml" in book.namelist():
            locked = {unquote(each.get("uri", "")) for each in elements("META-INF/encryption.xml", "cipherreference")}
            if locked.intersection(chapters):
                raise PowerError(f"{path} is copy-protected (DRM), so its text cannot be read. Use another edition.")
        # In XHTML any element may close itself. In HTML, a "<title/>" would hold the whole chapter.
        pages = (_SELF_CLOSED.sub(rb"<\1\2></\1>", book.read(chapter)) for chapter in dict.fromkeys(chapters))
        return "\n\n".join(filter(None, (_shown(turbohtml.parse(page, encoding="utf-8")) for page in pages)))
