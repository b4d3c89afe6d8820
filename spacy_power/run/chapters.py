"""Carry a document's sections over to its cleaned text and its Doc."""

from __future__ import annotations

from bisect import bisect_left

from spacy.tokens import Doc

from spacy_power.corpus.cleaning import Cleaned
from spacy_power.corpus.sections import Sections
from spacy_power.frames.tree import HEADINGS
from spacy_power.pipeline.casting import Chapter


def chapters_of(sections: Sections, cleaned: Cleaned) -> list[Chapter]:
    """Return the sections that cover the cleaned text, beginning with section 0 unless a heading opens it."""
    starts = [cleaned.find(heading.start) for heading in sections.headings]
    edges = [*starts, len(cleaned.text)]
    front = [Chapter(0, None, 0, edges[0])] if edges[0] or not starts else []
    return front + [
        Chapter(sections.first + i, heading.title, edges[i], edges[i + 1])
        for i, heading in enumerate(sections.headings)
    ]


def mark_headings(doc: Doc, sections: Sections, cleaned: Cleaned) -> None:
    """Tell the components which of a Doc's tokens are headings."""
    if sections.headings and len(doc):
        offsets = doc.to_array("IDX").tolist()
        edges = ([bisect_left(offsets, cleaned.find(edge)) for edge in each[:2]] for each in sections.headings)
        doc.spans[HEADINGS] = [doc[start:end] for start, end in edges]
