"""Extract the paragraphs of a PDF's text layer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.files.limits import ROOM_FOR_MARKUP, cell_too_long
from spacy_power.files.options import FileOptions

# A paragraph ends before a gap this many times the usual, or with a line that is this much narrower than the widest.
_WIDE_GAP = 1.3
_SHORT_LINE = 0.75
# A running head is on at least this many pages, and this share of them: books alternate two.
_HEAD_PAGES, _HEAD_SHARE = 3, 0.3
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

    pages, length, has_scans = [], 0, False
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        for page in pdf:
            with closing(page):
                pages.append(_lines(page.get_textpage()))
                has_scans |= not pages[-1] and any(True for _ in page.get_objects())
            if (length := length + sum(len(line.text) for line in pages[-1])) > ROOM_FOR_MARKUP * options.max_chars:
                raise cell_too_long(path, options.max_chars)
    has_text = any(pages)
    if has_scans or not has_text:
        remark = "Some pages of {} are scanned or are pictures" if has_text else "The PDF {} is scanned"
        options.notes.add(f"{remark}, with no text layer to read. Add one with OCR, as ocrmypdf does.", path.name)
    if heads := _running_heads(pages):
        options.notes.add("Lines that recur at the top or foot of the pages of {} were not read.", path.name)
    paragraph: list[str] = []
    for lines in pages:
        body = [line for at, line in enumerate(lines) if 0 < at < len(lines) - 1 or _unnumbered(line) not in heads]
        for line, is_last in zip(body, _paragraph_ends(body), strict=True):
            paragraph.append(line.text[:-1] if line.text[-1] in _HYPHENS else f"{line.text} ")
            if is_last:
                yield "".join(paragraph)
                paragraph = []
    yield "".join(paragraph)


def _running_heads(pages: Sequence[Sequence[_Line]]) -> set[str]:
    """Find the lines that open or close many pages, and would else stand in the middle of a sentence."""
    counts = Counter(text for lines in pages if lines for text in {_unnumbered(lines[0]), _unnumbered(lines[-1])})
    often = max(_HEAD_PAGES, _HEAD_SHARE * len(pages))
    return {text for text, count in counts.items() if count >= often and not _SENTENCE_END.search(text)}


def _unnumbered(line: _Line) -> str:
    """Drop the page number beside a title. "Chapter 3" keeps its number."""
    title = line.text.strip("0123456789 ")
    return title if " " in title else line.text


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
