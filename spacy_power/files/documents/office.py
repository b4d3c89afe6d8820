"""Read Word, OpenDocument and RTF files, with tracked changes accepted."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_power.files.archives import require_loadable
from spacy_power.files.options import FileOptions
from spacy_power.files.text import markup_bytes, suffix

# anydoc gives hidden and some deleted text as if it were plain, but marks what is struck out. So we strike it out.
# It also turns a tab, which may be all that parts a speaker from a speech, into a space. A stand-in passes through.
_TAB = "\ue0f9"
_RTF_WORD = re.compile(rb"\\\\|\\(deleted|v)(?![a-z])|\\tab(?![a-z]) ?")
_XML_MENDS = [
    (re.compile(pattern, re.DOTALL), new)
    for pattern, new in (
        (rb"<w:tab ?/>", f"<w:t>{_TAB}</w:t>".encode()),
        (rb"<text:tab ?/>", _TAB.encode()),
        (rb"<w:vanish\b", b"<w:strike"),
        (rb'\btext:display="none"', b'style:text-line-through-style="solid"'),
        (rb"<office:annotation[ >].{0,20000}?</office:annotation>", b""),
        # A paragraph whose end is deleted runs on into the next.
        (
            rb"(<w:rPr><w:del [^>]*/>(?:(?!</w:p>).){0,50000}+)</w:p>\s*<w:p(?: [^>]*)?(?<!/)>(?:<w:pPr>.*?</w:pPr>)?",
            rb"\1",
        ),
    )
]
_XML_WITH_TEXT = ("word/document.xml", "word/styles.xml", "content.xml", "styles.xml")


def read_office(path: Path, options: FileOptions) -> str:
    """Return the text of the paragraphs, lists and tables."""
    import anydoc

    if suffix(path) == ".rtf":
        data = _RTF_WORD.sub(_mended_word, markup_bytes(path, options))
    else:
        require_loadable(path, options)
        data = _mended(path)
    try:
        document = anydoc.to_document(data)
    except anydoc.ConvertError as error:
        raise ValueError(error) from None
    if document.notes:
        options.notes.add("The footnotes of {} were not read.", path.name)
    return "\n\n".join(_paragraphs(document.blocks))


def _mended_word(word: re.Match[bytes]) -> bytes:
    return rb"\strike" if word[1] else rb"{\uc0\u%d}" % ord(_TAB) if b"tab" in word[0] else word[0]


def _mended(path: Path) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(copy, "w") as mended:
        for name in dict.fromkeys(original.namelist()):
            content = original.read(name)
            for pattern, new in _XML_MENDS if name in _XML_WITH_TEXT else ():
                content = pattern.sub(new, content)
            mended.writestr(name, content)
    return copy.getvalue()


def _paragraphs(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        cells = [slot.cell for row in block.table.grid for slot in row if slot.cell] if block.table else []
        for part in block.list.items if block.list else cells:
            yield from _paragraphs(part.blocks)
        if block.kind == "block_quote":
            yield quoted("\n\n".join(_paragraphs(block.blocks)))
        elif words := block.text if block.kind == "code_block" else _words(block.content or []):
            yield from filter(None, [words.replace(_TAB, "\t").rstrip()])


def _words(inlines: list[Any]) -> str:
    shown = (each for each in inlines if each.kind != "math" and not (each.style and each.style.strike))
    return "".join("\n" if each.kind == "line_break" else each.text or _words(each.content or []) for each in shown)


def quoted(text: str) -> str:
    """Mark lines as quoted, unless they have quotation marks of their own."""
    return text if text.startswith(('"', "“", "‘")) else re.sub(r"(?m)^(?=.)", "> ", text)
