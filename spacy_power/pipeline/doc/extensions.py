"""Register the Doc and Span extensions. Importing this module is enough to read a stored Doc."""

from __future__ import annotations

from spacy.tokens import Doc, Span

from spacy_power.pipeline.doc import records
from spacy_power.pipeline.doc.reading import Results
from spacy_power.pipeline.doc.results import Entities, Entity, Frame

# The last Doc's results are kept, so that a loop over its spans rebuilds them once. A cache on the Doc itself
# would be serialized with it, and a weak one would never let go, since the results point at their Doc.
_latest: tuple[tuple[int, int], Results] | None = None


def forget() -> None:
    """Drop the kept results. A component calls this after it writes."""
    global _latest
    _latest = None


def _results(doc: Doc) -> Results:
    global _latest
    latest, state = _latest, (len(doc), len(doc.user_data))
    if latest is None or latest[1].doc is not doc or latest[0] != state:
        latest = _latest = state, Results(doc)
    return latest[1]


def _doc_frames(doc: Doc) -> tuple[Frame, ...]:
    return _results(doc).frames_in(0, len(doc))


def _span_frames(span: Span) -> tuple[Frame, ...]:
    return _results(span.doc).frames_in(span.start, span.end)


def _doc_entities(doc: Doc) -> Entities:
    return _results(doc).entities


def _span_entity(span: Span) -> Entity | None:
    return _results(span.doc).entity_at(span)


Doc.set_extension("power_frames", getter=_doc_frames, force=True)
Doc.set_extension("entity_power", getter=_doc_entities, force=True)
Span.set_extension("power_frames", getter=_span_frames, force=True)
Span.set_extension("entity_power", getter=_span_entity, force=True)
for _name in (records.FRAME, records.MENTION, records.SPEAKER):
    Span.set_extension(_name, default=None, force=True)
