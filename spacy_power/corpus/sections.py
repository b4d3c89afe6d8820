"""A document's sections, and a corpus in which each section is a document."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Any

import regex

from spacy_power.corpus.document import Document
from spacy_power.corpus.spool import Corpus
from spacy_power.errors import PowerError
from spacy_power.files.cells import some
from spacy_power.layout.blocks import Layout, read_layout
from spacy_power.layout.cleaned import Cleaned
from spacy_power.layout.headings import LONGEST_LINE, Heading, Outline, find_headings

AUTO = "auto"
PATTERN_SECONDS = 1


def check_pattern(pattern: Any) -> None:
    """Raise unless this is "auto", None or a regular expression that needs something to match."""
    if pattern in (AUTO, None):
        return
    try:
        matches_nothing = regex.compile(pattern).fullmatch("")
    except (regex.error, TypeError) as error:
        raise PowerError(
            f'sections is {pattern!r} ({error}). Give "auto", None or a regex such as "^Day \\d+".'
        ) from None
    if matches_nothing:
        raise PowerError(f"sections is {pattern!r}, which matches an empty line. Make it match the headings alone.")


def layout_of(document: Document, pattern: str | None, *, any_titles: bool = False) -> Layout:
    """Read a document's blocks, with the headings that a pattern matches, or else "auto" ones; see `find_headings`."""

    def outline(page: Cleaned, found: Outline) -> Outline:
        if document.section:
            number, title, length = document.section
            return Outline([Heading(0, page.find(length), title)], []) if number else Outline([], found.contents)
        if pattern is None:
            return Outline([], [])
        if pattern == AUTO:
            return find_headings(page.text, any_titles=True) if any_titles and not found.are_worded else found
        listed = found.contents
        return Outline(
            [h for h in _matches(pattern, page.text) if not any(a <= h.start < b for a, b in listed)], listed
        )

    return read_layout(document.text, outline)


def _matches(pattern: str, text: str) -> list[Heading]:
    """A heading is the whole line that the pattern matches in or, in a long line, the match alone."""
    try:
        spans = [match.span() for match in regex.finditer(pattern, text, regex.MULTILINE, timeout=PATTERN_SECONDS)]
    except TimeoutError:
        raise PowerError(
            f"sections is {pattern!r}, which took over {PATTERN_SECONDS} s on a text. Simplify it."
        ) from None
    headings: list[Heading] = []
    for start, end in spans:
        words = text[start:end]
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        if start > end:
            continue
        before, after = text[max(start - LONGEST_LINE, 0) : start], text[end : end + LONGEST_LINE]
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        if len(before) + len(after) < LONGEST_LINE:
            start, end = start - len(before), end + len(after)
        if start < end and not (headings and start < headings[-1].end):
            headings.append(Heading(start, end, " ".join(text[start:end].split())))
    return headings


class SplitCorpus(Corpus):
    """A corpus with a document for each section of another. Its id is the whole's, "#" and the section's number."""

    def __init__(self, whole: Corpus, pattern: str) -> None:
        vars(self).update(vars(whole))
        self._pattern = pattern
        self.ids, self.lengths = [], []
        unsplit = []
        for document in super().__iter__():
            parts = list(self._split(document))
            self.ids += [part.doc_id for part in parts]
            self.lengths += [len(part.text) for part in parts]
            unsplit += [document.doc_id] * (parts[0] is document)
        if len(set(self.ids)) < len(self.ids):
            raise PowerError('A section would get the id of another document. Choose ids without "#".')
        if unsplit:
            note = f"No headings were found in {some(unsplit)}, so nothing was split there. Give --sections a regex."
            self.notes = [*whole.notes, note]
        self.fingerprint = hashlib.sha256(repr((whole.fingerprint, self.lengths)).encode()).hexdigest()

    def __iter__(self) -> Iterator[Document]:
        return (part for document in super().__iter__() for part in self._split(document))

    def _split(self, document: Document) -> Iterator[Document]:
        if document.parse is not None:
            raise PowerError(f"Document {document.doc_id!r} is already parsed, so it cannot be split. Give its text.")
        page, _, found = layout_of(document, self._pattern, any_titles=True)
        if not found:
            yield document
            return
        text, starts, ends = document.text, page.starts.item, page.ends.item
        start, end = page.locate(len(page.text) - len(page.text.lstrip()), len(page.text.rstrip()))
        headings = [Heading(starts(a), ends(b - 1) if a < b else starts(a), title) for a, b, title in found]
        if (front := text[start : headings[0].start]).strip():
            yield document._replace(doc_id=f"{document.doc_id}#0", text=front, section=(0, "", 0))
        limits = [*(heading.start for heading in headings[1:]), end]
        for number, (heading, end) in enumerate(zip(headings, limits, strict=True), start=1):
            section = number, heading.title, heading.end - heading.start
            yield document._replace(
                doc_id=f"{document.doc_id}#{number}", text=text[heading.start : end], section=section
            )
