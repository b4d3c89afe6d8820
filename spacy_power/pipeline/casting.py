"""Decide who of the cast is in one document, and where each narrates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from spacy_power.entities.cast import CastEntry, require_distinct
from spacy_power.entities.mentions.members import CastMember, Stretch
from spacy_power.errors import PowerError

# A ruler's spans with these labels are nobody, whatever their id.
_THINGS = frozenset(
    "CARDINAL DATE EVENT FAC LANGUAGE LAW LOC MONEY ORDINAL PERCENT PRODUCT QUANTITY TIME WORK_OF_ART".split()
)


class Chapter(NamedTuple):
    """A section, with the stretch of the Doc's text that it covers."""

    number: int
    title: str | None
    start: int
    end: int


@dataclass(frozen=True)
class DocumentDetails:
    """What a corpus knows of a document, and a Doc does not.

    Attributes:
        columns: Its id and metadata.
        chapters: Its sections, which cover all of its text.
        subject: The name of the person whom it is about.
        speaker: The name of its "I".
    """

    columns: Mapping[str, Any] = field(default_factory=dict)
    chapters: Sequence[Chapter] = ()
    subject: str | None = None
    speaker: str | None = None


def cast_members(
    cast: Sequence[CastEntry], doc: Doc, entities: Sequence[Span], details: DocumentDetails | None
) -> tuple[CastMember, ...]:
    """Return a document's members: those of the cast, its subject, its speaker, and the `entities` with an id."""
    if details is None:
        if filtered := next((entry for entry in cast if entry.filters), None):
            raise PowerError(
                f"The cast has the filter {filtered.filters[0]!r} for {filtered.name!r}, but a Doc has no sections or "
                "metadata. Use spacy_power.analyze, or leave the filter out."
            )
        details = DocumentDetails()
    ruled = _ruler_spans(entities)
    if not (cast or ruled or details.subject or details.speaker):
        return ()
    chapters = details.chapters or [Chapter(0, None, 0, len(doc.text))]
    holds = _evaluate({text for entry in cast for text in entry.filters}, details.columns, chapters)
    present = [entry for entry in cast if entry.documents is None or any(holds[entry.documents])]
    if any(entry.documents for entry in present):
        require_distinct(present)
    narrators = _narrators(present, holds, len(chapters))
    members = {entry.name: CastMember(entry.name, entry.aliases, entry.pronouns) for entry in present}

    def member_named(name: str) -> CastMember:
        name = next((entry.name for entry in present if entry.goes_by(name)), name)
        return members.setdefault(name, CastMember(name))

    if details.speaker:
        narrators = [member_named(details.speaker).name] * len(chapters)
    if details.subject:
        subject = member_named(details.subject)
        members[subject.name] = replace(subject, subject=True)
    for ruler_id, spans in ruled.items():
        member = member_named(ruler_id)
        members[member.name] = replace(member, spans=(*member.spans, *spans))
    stretches = _stretches(narrators, chapters)
    return tuple(replace(member, narrates=tuple(stretches[name])) for name, member in members.items())


def _ruler_spans(entities: Sequence[Span]) -> dict[str, list[Stretch]]:
    spans = defaultdict(list)
    for span in entities:
        if (name := span.id_) and span.label_ not in _THINGS:
            spans[name].append((span.start_char, span.end_char))
    return spans


def _evaluate(filters: set[str], columns: Mapping[str, Any], chapters: Sequence[Chapter]) -> dict[str, list[bool]]:
    """Tell for each filter in which chapters it holds."""
    if not filters:
        return {}
    import pandas as pd

    from spacy_power import conditions

    table = pd.DataFrame([{**section_columns(chapter.number, chapter.title), **columns} for chapter in chapters])
    return {
        text: pd.concat([conditions.holds(node, table.__getitem__) for node in conditions.parse(text)], axis=1)
        .all(axis=1)
        .tolist()
        for text in filters
    }


def section_columns(number: int, title: str | None) -> dict[str, Any]:
    """Return what a cast's filter can name beside a document's own columns, which win."""
    return {"section": number, "section_title": title, "text_section": number, "text_section_title": title}


def _narrators(cast: Sequence[CastEntry], holds: Mapping[str, list[bool]], n_chapters: int) -> list[str | None]:
    """Return each chapter's narrator. Where parts overlap, the shorter is a tale within the longer, and wins."""
    parts = {
        entry.name: [True] * n_chapters if entry.narrates is True else holds[str(entry.narrates)]
        for entry in cast
        if entry.narrates
    }
    everywhere = {entry.name for entry in cast if entry.narrates is True}
    lengths = {name: sum(part) + (name in everywhere) for name, part in parts.items()}
    narrators: list[str | None] = []
    for chapter in range(n_chapters):
        first, *others = sorted((name for name in parts if parts[name][chapter]), key=lengths.__getitem__) or [""]
        if others and lengths[others[0]] == lengths[first]:
            raise PowerError(f"In the cast, {first!r} and {others[0]!r} narrate the same section. Part their filters.")
        narrators.append(first or None)
    return narrators


def _stretches(narrators: Sequence[str | None], chapters: Sequence[Chapter]) -> dict[str | None, list[Stretch]]:
    stretches: dict[str | None, list[Stretch]] = defaultdict(list)
    for name, chapter in zip(narrators, chapters, strict=True):
        own = stretches[name]
        start = own.pop()[0] if own and own[-1][1] == chapter.start else chapter.start
        own.append((start, chapter.end))
    return stretches
