"""Read a PDF's text layer, column by column and without its running heads."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.files.limits import ROOM_FOR_MARKUP, cell_too_long
from spacy_power.files.options import FileOptions
from spacy_power.layout.cleaned import Cleaned
from spacy_power.layout.hyphens import join_broken_words
from spacy_power.layout.labels import ends_sentence
from spacy_power.layout.marks import without_marks
from spacy_power.layout.speakers import find_labels

# A paragraph ends before a gap this many times the usual, or with a line that is this much narrower than most.
_WIDE_GAP = 1.3
_SHORT_LINE = 0.75
# A running head has at most this many lines, and is on this share of the pages: books alternate two.
_HEAD_LINES, _HEAD_SHARE = 3, 0.3
# A page is a scan if a picture covers this share of it, and its text is no longer than a library's stamp.
_PICTURE_SHARE, _STAMP_CHARS = 0.5, 300
# Columns are parted by a gap of at least this many points in so many lines, with so many words on either side.
_GUTTER, _COLUMN_LINES, _COLUMN_WORDS = 9, 3, 4
_TYPED_CHARACTER, _TYPED_LINE = 7.2, 12  # points
_LINE = re.compile(r"\S(?:[^\r\n\x02\ufffe]*[^\s])?")
_NUMBER = re.compile(r"(?i)(?:(?<=page )|(?<![^\W\d]\s)(?<!\w))\d{1,5}\b|\b\d{1,5}(?=\W*$|\t)")
_CHAPTER = re.compile(r"(?i)(?!page)[a-z]+ \d+")
_HYPHENS = str.maketrans("\x02\ufffe", "--")  # PDFium's marks for a hyphen at the end of a line.


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def read_pdf(path: Path, options: FileOptions) -> str:
    """Join a PDF's lines into paragraphs, which may run on from page to page. A conversation keeps its lines."""
    import pypdfium2

    pages, length, has_scans = [], 0, False
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        for page in pdf:
            with closing(page):
                lines = _lines(page.get_textpage())
                n_chars = sum(len(line.text) for line in lines)
                is_scan = n_chars < _STAMP_CHARS and _is_picture(page, has_text=bool(lines))
            pages.append(lines)
            has_scans |= is_scan
            if (length := length + n_chars) > ROOM_FOR_MARKUP * options.max_chars:
                raise cell_too_long(path, options.max_chars)
    bodies = _without_running_heads(pages)
    if has_scans or not any(bodies):
        remark = "Some pages of {} are scanned or are pictures" if any(bodies) else "The PDF {} is scanned"
        options.notes.add(f"{remark}, with no text layer to read. Add one with OCR, as ocrmypdf does.", path.name)
    if any(
        line.text.strip("0123456789") for page, body in zip(pages, bodies, strict=True) for line in {*page} - {*body}
    ):
        options.notes.add("Lines that recur at the top or foot of the pages of {} were not read.", path.name)
    margin = min((line.left for body in bodies for line in body), default=0)
    typed = "".join(piece for body in bodies for piece in _as_typed(body, margin))
    if find_labels(without_marks(typed).text):
        return typed
    joined = "".join(piece for body in bodies for piece in _as_paragraphs(body)).replace("\t", " ")
    return join_broken_words(Cleaned.unchanged(joined)).text.rstrip()


def _is_picture(page: Any, *, has_text: bool) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if not has_text:
        return any(True for _ in page.get_objects())
    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > _PICTURE_SHARE * width * height


def _lines(page: Any) -> list[_Line]:
    """List a page's lines in the order of reading. Some programs write two columns row by row."""
    text, last = page.get_text_range(), page.count_chars() - 1

    def line(start: int, end: int) -> _Line:
        first, final = (page.get_charbox(min(index, last), loose=True) for index in (start, end - 1))
        return _Line(text[start:end].translate(_HYPHENS), first[0], final[2], first[1], first[3] - first[1])

    rows = [
        [line(*word.span()) for word in re.compile(r"\S+").finditer(text, *row.span())] for row in _LINE.finditer(text)
    ]
    starts = Counter(
        round(word.left)
        for row in rows
        for before, word in pairwise(row[_COLUMN_WORDS - 1 : len(row) - _COLUMN_WORDS + 1])
        if word.left - before.right > _GUTTER
    )
    gutters = sorted(left - 2 for left, count in starts.items() if count >= max(_COLUMN_LINES, len(rows) / 4))
    columns: list[list[_Line]] = [[] for _ in range(len(gutters) + 1)]
    for row in rows:
        cuts = [
            i for i, (a, b) in enumerate(pairwise(row), 1) if any(a.right + _GUTTER / 2 < x < b.left for x in gutters)
        ]
        for words in (row[start:end] for start, end in pairwise([0, *cuts, len(row)])):
            rest = "".join(("\t" if b.left - a.right > _GUTTER else " ") + b.text for a, b in pairwise(words))
            whole = words[0]._replace(text=words[0].text + rest, right=words[-1].right)
            columns[bisect_right(gutters, whole.left)].append(whole)
    return [each for column in columns for each in column]


def _without_running_heads(pages: Sequence[list[_Line]]) -> list[list[_Line]]:
    """Drop the page numbers, and the lines in the margins of many pages, which would stand inside a sentence."""
    margins = [{*_margin(lines, top=True), *_margin(lines, top=False)} for lines in pages]
    in_body = {line.text for lines, margin in zip(pages, margins, strict=True) for line in lines if line not in margin}
    counts = Counter(form for page, margin in enumerate(margins) for line in margin for form in _forms(line, page))
    often = max(2, _HEAD_SHARE * len(pages))

    def is_head(line: _Line, page: int) -> bool:
        return line.text.isdigit() or (
            line.text not in in_body and max(map(counts.__getitem__, _forms(line, page))) >= often
        )

    return [[line for line in lines if not (line in margins[n] and is_head(line, n))] for n, lines in enumerate(pages)]


def _margin(lines: list[_Line], *, top: bool) -> list[_Line]:
    """Return the few lines that stand apart at one end of a page, or else the last one there."""
    ordered = sorted(lines, key=lambda line: line.bottom, reverse=top)
    for count, (line, following) in enumerate(pairwise(ordered[: _HEAD_LINES + 1]), 1):
        if abs(line.bottom - following.bottom) > 2 * _WIDE_GAP * following.height:
            return ordered[:count]
    return [line for line in ordered[:1] if top or len(lines) == 1 or _NUMBER.search(line.text)]


def _forms(line: _Line, page: int) -> set[str]:
    """Return what a running head has in common with the others: all of it, or all but the page's number."""
    numbers = _NUMBER.finditer(line.text) if not _CHAPTER.fullmatch(line.text) else ()
    return {line.text, *(f"{line.text[: n.start()]}<{int(n[0]) - page}>{line.text[n.end() :]}" for n in numbers)}


def _is_apart(lines: Sequence[_Line]) -> list[bool]:
    """Tell for each line whether a gap follows it."""
    gaps = [line.bottom - below.bottom for line, below in pairwise(lines)]
    steps = sorted(gap for gap in gaps if gap > 1)
    usual = steps[len(steps) // 4] if steps else 0  # A page of dialogue has more gaps between paragraphs than within.
    return [*(gap > _WIDE_GAP * usual for gap in gaps), False][: len(lines)]


def _as_typed(lines: Sequence[_Line], margin: float) -> Iterator[str]:
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        is_apart = not below or line.bottom - below.bottom > _WIDE_GAP * max(line.height, _TYPED_LINE)
        yield " " * round((line.left - margin) / _TYPED_CHARACTER) + line.text + "\n" * (1 + is_apart)


def _as_paragraphs(lines: Sequence[_Line]) -> Iterator[str]:
    widths = sorted(line.right - line.left for line in lines)
    for line, below, is_apart in zip(lines, [*lines[1:], None], _is_apart(lines), strict=False):
        is_short = line.right - line.left < _SHORT_LINE * widths[len(widths) * 3 // 4]
        if below and below.text[0].islower():
            yield f"{line.text} "
        elif is_apart or (is_short and ends_sentence(line.text)):
            yield f"{line.text}\n\n"
        else:
            yield line.text + ("\n" if is_short and below else " ")
