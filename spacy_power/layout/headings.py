"""Tell chapter headings and tables of contents from prose, line by line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

LONGEST_LINE = 120
# Less text than this between two entries of a table of contents is a title or a page number.
_CONTENTS_GAP = 200
_FEWEST_ENTRIES = 3
_FEWEST_TITLES = 3
_TITLES_PER_NUMBER = 3
_LONGEST_PLAIN_TITLE = 60
# Names that stand above speeches repeat; the titles of tales do not.
_DISTINCT_TITLES = 0.8

_ROMAN = r"(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_NUMBER_WORD = (
    r"(?:(?:twent|thirt|fort|fift|sixt|sevent|eight|ninet)(?:y|ieth)|one|two|three|(?:four|six|seven|nine|ten)(?:th)?|"
    r"five|eighth?|eleven(?:th)?|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?|first|second|third|fifth|"
    r"ninth|twelfth|last)"
)
_NUMBERED = re.compile(
    r"(?=[A-Z])(?i:(?P<word>chapter|chap\.|letter|stave|canto|scene|act|book|part|volume|vol\.)\s+"
    rf"(?P<number>\d{{1,3}}|{_ROMAN}|(?:the\s)?{_NUMBER_WORD}(?:[- ]{_NUMBER_WORD})?))\b[\s.:\]—–-]*(?P<title>.*)"
)
_NUMERAL = re.compile(rf"(?P<number>\d{{1,3}}|{_ROMAN})(?:\.|\.\s+(?P<title>.+))?")
_FIRST_NUMERALS = ({"1", "2"}, {"I", "II"})
_LARGER_THAN_CHAPTERS = ("act", "book", "part", "volume", "vol.")
_PAGE_NUMBER = re.compile(r"\S(?: {3}|\t| ?\. ?\. ?\.)[ .\t]*+(?:\d{1,4}|[ivxl]{1,6})$")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents\W*")
_FRONT_MATTER = re.compile(
    r"(?i)(?:the |author.s |editor.s )?(?:preface|foreword|introduction|dedication|acknowledge?ments?|contents)\W*"
)
_BACK_MATTER = re.compile(
    r"(?i)(?:epilogue|afterword|postscript|conclusion|appendix(?: \w{1,4})?|(?:foot|end)?notes?|index|glossary|"
    r"bibliography|the end|finis|transcriber.s notes?)\W*"
)
_SMALL_WORDS = frozenset(
    "a an and are as at be but by de for from her his in into is its not of on or the their to upon was with".split()
)
_OPEN_TITLES = _SMALL_WORDS | {"how", "what", "why", "when", "my", "our"}
_SHORTEST_HEADLINE = 3
_MARKUP = " \t#_*=\ufeff"
_SENTENCE_ENDS = (".", "!", "?", '"', "”", "’", ",", ";", ":", "-", "—")


class Heading(NamedTuple):
    """A heading's offsets and its words."""

    start: int
    end: int
    title: str


class Outline(NamedTuple):
    """A text's headings, the offsets of its tables of contents, and whether it has the likes of "Act II"."""

    headings: list[Heading]
    contents: list[tuple[int, int]]
    are_worded: bool = False


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    opens: bool  # Whether a blank line stands above it.
    closes: bool


class _Candidate(NamedTuple):
    first: int  # Numbers of its lines.
    last: int
    label: str  # What a table of contents repeats.
    word: str = ""  # "chapter", or "" for a bare number or title.


def find_headings(text: str, *, any_titles: bool = False, only_worded: bool = False) -> Outline:
    """Return the outline of a text whose lines end in "\\n".

    Numbered headings are sought first, and then titles in capitals.

    Args:
        text: The text.
        any_titles: The text is known to have sections, so two titles are enough, and they need not be in capitals.
            Headlines open sections too, but take up none of the text, since their events count.
        only_worded: Only the likes of "Act II" are headings.
    """
    lines = list(_lines(text))
    numbered = [candidate for candidate in _numbered(lines) if candidate.word or not only_worded]
    contents = _paged_contents(lines, numbered)
    in_contents = {i for run in contents for i in range(run[0].first, run[-1].last + 1)}
    found, listed = _drop_contents([c for c in numbered if c.first not in in_contents], lines)
    # One tale in a book of them may have numbered parts, so bare numbers give way to far more titles.
    fewest = max(_FEWEST_TITLES - any_titles, _TITLES_PER_NUMBER * len(found))
    tests = [str.isupper, *[_is_title_case] * any_titles] if not any(candidate.word for candidate in found) else []
    found = found if only_worded else _with_titles(_with_back_matter(found, lines), lines)
    are_headlines = False
    for is_title in () if only_worded else tests:
        titles = [c for c in _standing_alone(lines) if is_title(c.label) and c.first not in in_contents]
        titles, repeated = _drop_contents([c for c in titles if not _NUMERAL.fullmatch(c.label)], lines)
        titles = _above_prose(titles, lines, after=max((run[-1].last for run in contents[:1] + repeated), default=-1))
        if len({title.label for title in titles}) >= max(fewest, _DISTINCT_TITLES * len(titles)):
            are_headlines = 2 * sum(is_headline(title.label) for title in titles) > len(titles)
            if any_titles or not are_headlines:
                found, listed = titles, listed + repeated
            break
    headings = [
        Heading(lines[c.first].start, lines[c.last].end, _title(lines[c.first : c.last + 1]))
        for c in _join_adjacent(found)
    ]
    if are_headlines and any_titles:
        headings = [heading._replace(end=heading.start) for heading in headings]
    return Outline(headings, [_extent(run, lines) for run in contents + listed], any(c.word for c in found))


def is_headline(title: str) -> bool:
    """Whether a title says that someone does something, as "JUDGE FREES NURSES" does and "THE FOX" does not."""
    from lemminflect import getAllLemmas

    words = re.findall(r"[\w'’-]+", title.lower())
    if len(words) < _SHORTEST_HEADLINE or words[0] in _OPEN_TITLES:
        return False
    pairs = list(pairwise(words))[: None if words[-1].endswith(("ed", "s")) else -1]
    return any(before not in _SMALL_WORDS and getAllLemmas(word, "VERB") for before, word in pairs)


def _lines(text: str) -> Iterator[_Line]:
    raw = text.split("\n")
    start = 0
    for above, line, below in zip(["", *raw], raw, [*raw[1:], ""], strict=False):
        if words := line.strip(_MARKUP):
            yield _Line(start, start + len(line), words, not above.strip(), not below.strip())
        start += len(line) + 1


def _numbered(lines: list[_Line]) -> list[_Candidate]:
    worded: list[_Candidate] = []
    bare = []
    for i, line in enumerate(lines):
        if len(line.text) > LONGEST_LINE:
            continue
        # "See Chapter II." may be wrapped so that a line holds just those words.
        above = lines[i - 1].text if not line.opens else ""
        if (above[-1:].islower() or above.endswith(",")) and not (worded and worded[-1].last >= i - 2):
            continue
        last = i + (line.text.lower() == "chapter" and i + 1 < len(lines))
        match = _NUMBERED.fullmatch(" ".join(each.text for each in lines[i : last + 1]))
        if match and (not match["title"] or _may_be_title(match["title"])):
            word = match["word"].lower()
            worded.append(_Candidate(i, last, f"{word} {match['number'].lower()}", word))
        elif line.opens and (match := _NUMERAL.fullmatch(line.text)):
            is_heading = not match["title"] or (line.closes and _is_title_case(match["title"]))
            bare += [_Candidate(i, i, match["number"])] * is_heading
    labels = {candidate.label for candidate in bare}
    counts_up = any(first <= labels for first in _FIRST_NUMERALS)
    has_chapters = any(candidate.word not in _LARGER_THAN_CHAPTERS for candidate in worded)
    return sorted(worded + bare) if counts_up and not has_chapters else worded


def _standing_alone(lines: list[_Line]) -> Iterator[_Candidate]:
    """Yield the paragraphs of one or two short lines that could be titles."""
    for i, line in enumerate(lines):
        last = i + (not line.closes and i + 1 < len(lines))
        words = " ".join(each.text for each in lines[i : last + 1])
        is_short_paragraph = line.opens and lines[last].closes and len(words) <= LONGEST_LINE
        if is_short_paragraph and words[0].isalpha() and not words.endswith((":", ",", '"', "”")):
            yield _Candidate(i, last, words)


def _is_title_case(text: str) -> bool:
    words = re.findall(r"[^\W\d_][\w'’-]*", text)
    return text[0].isupper() and all(word[0].isupper() or word in _SMALL_WORDS for word in words)


def _may_be_title(text: str) -> bool:
    plain = len(text) <= _LONGEST_PLAIN_TITLE and text[0].isupper() and not text.endswith(_SENTENCE_ENDS)
    return plain or text.isupper() or (_is_title_case(text) and not text.endswith((",", ":")))


def _runs(candidates: list[_Candidate], lines: list[_Line]) -> list[list[_Candidate]]:
    """Group the candidates that have no prose between them."""
    runs: list[list[_Candidate]] = []
    for candidate in candidates:
        between = lines[runs[-1][-1].last + 1 : candidate.first] if runs else None
        if between is None or sum(len(" ".join(line.text.split())) for line in between[:_CONTENTS_GAP]) > _CONTENTS_GAP:
            runs.append([])
        runs[-1].append(candidate)
    return runs


def _paged_contents(lines: list[_Line], numbered: list[_Candidate]) -> list[list[_Candidate]]:
    """Return the lists whose entries end in a page number, each with the "CHAPTER I" that may stand above it."""
    paged = [_Candidate(i, i, "") for i, line in enumerate(lines) if _PAGE_NUMBER.search(line.text[-LONGEST_LINE:])]
    runs = (run for run in _runs(paged, lines) if len(run) >= _FEWEST_ENTRIES)
    by_line = {candidate.last: candidate for candidate in numbered}
    return [[by_line.get(run[0].first - 1) or by_line.get(run[0].first - 2) or run[0], *run] for run in runs]


def _drop_contents(candidates: list[_Candidate], lines: list[_Line]) -> tuple[list[_Candidate], list[list[_Candidate]]]:
    """Part real headings from the lists whose entries come again later, as headings."""
    last_use = {candidate.label: candidate.first for candidate in candidates}
    headings, contents = [], []
    for run in _runs(candidates, lines):
        # The first chapter may follow the list at once, and then repeats its first entry.
        end = next((i for i, entry in enumerate(run) if i and entry.label == run[0].label), len(run))
        while end and last_use[run[end - 1].label] == run[end - 1].first:
            end -= 1
        announced = run[0].first > 0 and _CONTENTS.fullmatch(lines[run[0].first - 1].text)
        is_list = end >= _FEWEST_ENTRIES - bool(announced) and not any(
            _is_sentence(line.text) for line in lines[run[0].first : run[end - 1].last]
        )
        contents += [run[:end]] * is_list
        headings += run[end * is_list :]
    return headings, contents


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!", "?")) and not (
        _may_be_title(text) or _NUMBERED.fullmatch(text) or text[0].isdigit()
    )


def _extent(run: list[_Candidate], lines: list[_Line]) -> tuple[int, int]:
    return lines[run[0].first].start, lines[run[-1].last].end


def _with_back_matter(found: list[_Candidate], lines: list[_Line]) -> list[_Candidate]:
    later = [c for c in _standing_alone(lines) if c.first > found[-1].last + 1] if found else []
    return found + [c for c in later if _BACK_MATTER.fullmatch(c.label) and c.label[0].isupper()]


def _with_titles(found: list[_Candidate], lines: list[_Line]) -> list[_Candidate]:
    """Let a heading that is only a number take the title below it."""
    taken = {candidate.first for candidate in found}
    titled = []
    for candidate in found:
        below = candidate.last + 1
        own = " ".join(line.text for line in lines[candidate.first : below])
        match = _NUMBERED.fullmatch(own) or _NUMERAL.fullmatch(own)
        if match and not match["title"] and below < len(lines) and below not in taken:
            line = lines[below]
            is_told = (
                not _is_title_case(line.text) and len(line.text) <= _LONGEST_PLAIN_TITLE and is_headline(line.text)
            )
            if line.closes and len(line.text) <= LONGEST_LINE and _may_be_title(line.text) and not is_told:
                candidate = candidate._replace(last=below)
        titled.append(candidate)
    return titled


def _above_prose(titles: list[_Candidate], lines: list[_Line], after: int) -> list[_Candidate]:
    """Keep the titles that prose follows, from the first that is no front matter."""
    starts = {title.first for title in titles}
    kept: list[_Candidate] = []
    for title in titles:
        below = title.last + 1
        has_prose = below < len(lines) and below not in starts and not _is_title_case(lines[below].text)
        if title.first > after and has_prose and (kept or not _FRONT_MATTER.fullmatch(title.label)):
            kept.append(title)
    return kept


def _join_adjacent(found: list[_Candidate]) -> list[_Candidate]:
    """Make one heading of "BOOK II" and the "CHAPTER I" right below it."""
    numbers = [0]
    for above, below in pairwise(found):
        numbers.append(numbers[-1] + (below.first > above.last + 1 or above.word not in _LARGER_THAN_CHAPTERS))
    groups = ([pair[1] for pair in group] for _, group in groupby(zip(numbers, found, strict=False), lambda p: p[0]))
    return [group[0]._replace(last=group[-1].last) for group in groups]


def _title(lines: list[_Line]) -> str:
    return " ".join(" ".join(line.text for line in lines).split()).rstrip("]")
