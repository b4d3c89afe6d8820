"""Find quotations from their marks. Only the outermost of nested quotations counts."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy_power.frames.tree import Word

_MARK = re.compile(r"""["“”„«»]|``|''|(?<![\w.,!?])['‘](?=[^\W\d])|(?<=\S)['’](?!\w)""")
_ELISION = re.compile(r"(?:em|tis|twas|twere|twill|til|till|cause|n|s|ll|d|m|re|ve)\b", re.IGNORECASE)
_OPENING = ("“", "„", "«", "``")


@dataclass(frozen=True)
class Quote:
    """A quotation within one paragraph.

    Attributes:
        first: Position of its first word, which is usually the opening mark.
        last: Position of its last word.
        closed: False where a speech runs on into the next paragraph.
    """

    first: int
    last: int
    closed: bool


def find_quotes(words: list[Word], text: str) -> list[Quote]:
    """Return the quotations in order."""
    starts = [word.start for word in words]
    placed = [(words[bisect_right(starts, mark.start()) - 1], mark) for mark in _MARK.finditer(text)]
    paragraphs = [word.paragraph for word in words]
    quotes: list[Quote] = []
    for paragraph, marks in groupby(placed, key=lambda pair: pair[0].paragraph):
        last = bisect_left(paragraphs, paragraph + 1) - 1
        quotes.extend(_pair_marks(list(marks), last))
    return quotes


def _pair_marks(marks: list[tuple[Word, re.Match[str]]], last: int) -> Iterator[Quote]:
    first: int | None = None
    single = False
    last_single = max((mark.start() for _, mark in marks if mark[0] in "'’" and not _opens(mark, True)), default=-1)
    for word, mark in marks:
        is_single = mark[0] in "'‘’"
        opens = _opens(mark, inside=first is not None)
        # A single mark that nothing closes is an apostrophe.
        if is_single and (_is_apostrophe(word, mark, opens) or mark.start() > last_single):
            continue
        if opens and first is None:
            first, single = word.i, is_single
        elif first is not None and not opens and is_single == single:
            yield Quote(first, word.i, closed=True)
            first = None
    if first is not None and not single:
        yield Quote(first, last, closed=False)


def _opens(mark: re.Match[str], inside: bool) -> bool:
    if mark[0] in _OPENING or mark[0] == "‘":
        return True
    if mark[0] not in ('"', "'"):
        return False
    before = mark.string[mark.start() - 1 : mark.start()]
    after = mark.string[mark.end() : mark.end() + 1]
    space_before, space_after = not before.strip() or before in "([", not after.strip() or after in ",.;:)"
    if space_before != space_after:
        return space_before
    return after.isalnum() if not space_before and not before.isalnum() else not inside and not before.isalnum()


def _is_apostrophe(word: Word, mark: re.Match[str], opens: bool) -> bool:
    if opens:
        return bool(_ELISION.match(mark.string, mark.end()))
    return word.tag == "POS" and mark.string[mark.start() - 1] == "s"
