"""Extract the paragraphs of a PDF's text layer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.files.options import FileOptions

# A paragraph ends before a gap this many times the usual, or with a line that is this much narrower than the widest.
_WIDE_GAP = 1.3
_SHORT_LINE = 0.75
_LINE = re.compile(r"\S(?:[^\r\n\x02\ufffe]*[^\s])?")
_HYPHENS = "\x02\ufffe"  # PDFium's marks for a hyphen that splits a word at the end of a line.
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)]*$")


class _Line(NamedTuple):
    text: str
    bottom: float
    width: float


def pdf_paragraphs(path: Path, options: FileOptions) -> Iterator[str]:
    """Join a PDF's lines into paragraphs, which may run on from page to page."""
    import pypdfium2

    paragraph: list[str] = []
    has_text = has_scans = False
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        for page in pdf:
            with closing(page):
                lines = _lines(page.get_textpage())
                has_text |= bool(lines)
                has_scans |= not lines and any(True for _ in page.get_objects())
            for line, is_last in zip(lines, _paragraph_ends(lines), strict=True):
                paragraph.append(line.text[:-1] if line.text[-1] in _HYPHENS else f"{line.text} ")
                if is_last:
                    yield "".join(paragraph)
                    paragraph = []
    yield "".join(paragraph)
    if has_scans or not has_text:
        remark = "Some pages of {} are scanned or are pictures" if has_text else "The PDF {} is scanned"
        options.notes.add(f"{remark}, with no text layer to read. Add one with OCR, as ocrmypdf does.", path.name)


def _lines(page: Any) -> list[_Line]:
    """List a page's lines, without its page number."""
    lines = []
    for match in _LINE.finditer(page.get_text_range()):
        ends = (min(index, page.count_chars() - 1) for index in (match.start(), match.end() - 1))
        first, last = (page.get_charbox(index, loose=True) for index in ends)
        lines.append(_Line(match[0], first[1], last[2] - first[0]))
    return [line for number, line in enumerate(lines) if not (number in (0, len(lines) - 1) and line.text.isdigit())]


def _paragraph_ends(lines: Sequence[_Line]) -> Iterator[bool]:
    if not lines:
        return
    widest = max(line.width for line in lines)
    gaps = sorted(gap for line, below in pairwise(lines) if (gap := line.bottom - below.bottom) > 1)
    usual_gap = gaps[len(gaps) // 4] if gaps else 0  # A page of dialogue has more gaps between paragraphs than within.
    for line, below in pairwise(lines):
        is_apart = line.bottom - below.bottom > _WIDE_GAP * usual_gap
        is_short = line.width < _SHORT_LINE * widest and bool(_SENTENCE_END.search(line.text))
        yield (is_apart or is_short) and not below.text[0].islower()
    yield bool(_SENTENCE_END.search(lines[-1].text)) and lines[-1].width < _SHORT_LINE * widest
