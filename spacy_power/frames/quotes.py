"""Find quotations from their marks, and the tales that are told inside them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from spacy_power.frames.word import Word

_DOUBLE = r"""["“”„«»]|``|''"""
_SINGLE_BEFORE_WORD = r"""(?<![\w.,!?])['‘](?=["“]?[^\W\d])"""
_SINGLE_AFTER_WORD = r"""(?<=\S)['’](?!\w)"""
_MARK = re.compile(f"{_DOUBLE}|{_SINGLE_BEFORE_WORD}|{_SINGLE_AFTER_WORD}")
_ELISION = re.compile(r"(?:em|tis|twas|twere|twill|til|till|cause|n|s|ll|d|m|re|ve)\b")
_SINGLE_MARKS = ("'", "‘", "’")
_OPENING_MARKS = ("“", "„", "«", "``", "‘")
_CLOSING_MARKS = ("”", "»", "''", "’")
# A speech with at least this many paragraphs and words is a tale.
_TALE_PARAGRAPHS = 4
_TALE_WORDS = 600
# Verse and block quotations have no mark between their first paragraph and their last, at most this far apart.
_LONGEST_BLOCK = 6


@dataclass(frozen=True)
class Quote:
    """A quotation within one paragraph, or a whole tale.

    Attributes:
        first: Position of its first word, which is usually the opening mark.
        last: Position of its last word.
        closed: False where a speech runs on into the next paragraph.
        set_off: Whether it is a block of quoted lines, which has no quotation marks.
    """

    first: int
    last: int
    closed: bool
    set_off: bool = False


class _Mark(NamedTuple):
    """A quotation mark. One that neither opens nor closes by its shape or spacing may do either."""

    word: int
    single: bool
    opens: bool
    closes: bool
    may_be_apostrophe: bool


class _Paragraph(NamedTuple):
    first: int
    last: int
    marks: list[_Mark]


def find_quotes(words: list[Word], text: str) -> tuple[list[Quote], list[Quote]]:
    """Return the quotations and the tales, each in order.

    Of nested quotations only the outermost counts. A tale is a speech over many paragraphs, and is read as
    narration: it is not among the quotations, and those that are nested in it are.
    """
    paragraphs = _read_paragraphs(words, text)
    quotes: list[Quote] = []
    tales: list[Quote] = []
    for speech in _speeches([quote for run in _runs(words, paragraphs) for quote in _pair_paragraphs(run)]):
        first, last = speech[0].first, speech[-1].last
        if len(speech) < _TALE_PARAGRAPHS or last - first < _TALE_WORDS:
            quotes += speech
            continue
        tales.append(Quote(first, last, speech[-1].closed))
        quotes += _pair_paragraphs([_inside(part, paragraphs[words[part.first].paragraph]) for part in speech])
    quoted = [paragraph for paragraph in paragraphs.values() if words[paragraph.first].kind == "quoted"]
    goes_on = {paragraph.first - 1 for paragraph in quoted}
    quotes += [Quote(first, last, last not in goes_on, set_off=True) for first, last, _ in quoted]
    return sorted(quotes, key=lambda quote: quote.first), tales


def _read_paragraphs(words: list[Word], text: str) -> dict[int, _Paragraph]:
    starts = [word.start for word in words]
    marks = defaultdict(list)
    for match in _MARK.finditer(text) if words else ():
        word = words[bisect_right(starts, match.start()) - 1]
        is_read = word.start <= match.start() < word.end
        if is_read and not (match[0] in _SINGLE_MARKS and _ELISION.match(text, match.end())):
            marks[word.paragraph].append(_read_mark(match, word))
    grouped = ((number, list(group)) for number, group in groupby(words, key=lambda word: word.paragraph))
    return {number: _Paragraph(group[0].i, group[-1].i, marks[number]) for number, group in grouped}


def _runs(words: list[Word], paragraphs: dict[int, _Paragraph]) -> Iterator[list[_Paragraph]]:
    """No quotation runs on past a speaker's label, or into quoted lines."""
    for is_apart, run in groupby(paragraphs.values(), key=lambda each: words[each.first].kind in ("name", "quoted")):
        if not is_apart:
            yield list(run)


def _read_mark(match: re.Match[str], word: Word) -> _Mark:
    before = match.string[match.start() - 1 : match.start()].strip()
    after = match.string[match.end() : match.end() + 1].strip()
    single = match[0] in _SINGLE_MARKS
    if match[0] in _OPENING_MARKS + _CLOSING_MARKS:
        opens, closes = match[0] in _OPENING_MARKS, match[0] in _CLOSING_MARKS
    else:
        nothing_before, nothing_after = before in "([", after in ",.;:)]"
        opens = (nothing_before and not nothing_after) or (after.isalnum() and not before.isalnum())
        closes = not opens and not nothing_before and (nothing_after or before not in "-—:")
    return _Mark(word.i, single, opens, closes, may_be_apostrophe=single and (before.isalnum() or after.islower()))


def _pair_paragraphs(paragraphs: list[_Paragraph]) -> Iterator[Quote]:
    block_end = -1
    for number, paragraph in enumerate(paragraphs):
        following = paragraphs[number + 1 : number + 1 + _LONGEST_BLOCK]
        marks = paragraph.marks
        if number <= block_end:
            marks = [_Mark(paragraph.first, False, True, False, False), *marks]
        for quote in _pair_marks(marks, paragraph, following[0] if following else None):
            if not quote.closed and number > block_end:
                block_end = number + _block_length(following)
            yield quote


def _block_length(following: list[_Paragraph]) -> int:
    """Count the paragraphs up to a closing mark that nothing but an earlier paragraph's mark has opened."""
    for count, paragraph in enumerate(following, start=1):
        if mark := next((mark for mark in paragraph.marks if not mark.single), None):
            return count if mark.closes else 0
    return 0


def _pair_marks(marks: list[_Mark], paragraph: _Paragraph, following: _Paragraph | None) -> Iterator[Quote]:
    closers = _find_closers([m for m in marks if m.single]) | _find_closers([m for m in marks if not m.single])
    done = -1
    for mark in marks:
        if mark.word <= done or mark.closes:
            continue
        if mark in closers:
            done = closers[mark].word
            yield Quote(mark.word, done, closed=True)
        # A single mark that nothing closes is an apostrophe, unless the next paragraph takes the speech up.
        elif not mark.single or (following and _opens_with_single_mark(following) and mark.opens):
            yield Quote(mark.word, paragraph.last, closed=False)
            return


def _find_closers(marks: list[_Mark]) -> dict[_Mark, _Mark]:
    """Pair marks of one sort, each with the one that would close it.

    What may be an apostrophe never takes the place of a sure mark: 'The boys' room is 'ere,' he said.
    """
    closers = {}
    waiting: list[_Mark] = []
    nearest: _Mark | None = None
    for mark in reversed(marks):
        if mark.opens or (waiting and not mark.closes):
            if closer := waiting[-1] if waiting else nearest:
                closers[mark] = closer
            if waiting and (not mark.may_be_apostrophe or waiting[-1].may_be_apostrophe):
                waiting.pop()
        elif not (waiting and mark.may_be_apostrophe):
            waiting.append(nearest := mark)
    return closers


def _opens_with_single_mark(paragraph: _Paragraph) -> bool:
    return any(mark.single and mark.opens and mark.word <= paragraph.first + 1 for mark in paragraph.marks[:1])


def _speeches(quotes: list[Quote]) -> Iterator[list[Quote]]:
    """Group the quotations that run on from one paragraph into the next."""
    speech: list[Quote] = []
    for quote in quotes:
        if speech and (speech[-1].closed or quote.first != speech[-1].last + 1):
            yield speech
            speech = []
        speech.append(quote)
    if speech:
        yield speech


def _inside(quote: Quote, paragraph: _Paragraph) -> _Paragraph:
    """Return a paragraph of a tale without the marks that make it a quotation."""
    marks = [mark for mark in paragraph.marks if quote.first <= mark.word <= quote.last]
    start = int(bool(marks) and marks[0].word == quote.first)
    return _Paragraph(quote.first, quote.last, marks[start : len(marks) - quote.closed])
