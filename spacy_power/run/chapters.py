"""Carry a document's sections over to its cleaned text."""

from __future__ import annotations

from spacy_power.layout.blocks import Layout
from spacy_power.layout.cleaned import Cleaned
from spacy_power.pipeline.casting import Chapter


def chapters_of(layout: Layout, cleaned: Cleaned, first: int = 1) -> list[Chapter]:
    """Return the sections that cover the cleaned text, beginning with section 0 unless a heading opens it."""
    starts = [cleaned.find(layout.page.starts[heading.start]) for heading in layout.headings]
    edges = [*starts, len(cleaned.text)]
    front = [Chapter(0, None, 0, edges[0])] if edges[0] or not starts else []
    return front + [
        Chapter(first + i, heading.title, edges[i], edges[i + 1]) for i, heading in enumerate(layout.headings)
    ]
