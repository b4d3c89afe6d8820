"""Register the Doc and Span extensions. Importing this module is enough to read a stored Doc."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from spacy_power.errors import require
from spacy_power.pipeline.doc import records
from spacy_power.pipeline.doc.reading import Results
from spacy_power.pipeline.doc.results import Entities, Entity, Frame

NOT_ANALYSED = (
    "This Doc has no results of entity_power. Add the component with nlp.add_pipe('entity_power'), "
    "and save Docs with DocBin(store_user_data=True)."
)
# A Doc's results are kept as an attribute of its `spans`, the one object that lives exactly as long as the Doc and is
# neither copied nor serialized with it. A weak dictionary would never let go, since the results point at their Doc.
_CACHE = "_power_results"


def results_of(doc: Doc) -> Results:
    """Return a Doc's results, which are rebuilt only after it has changed."""
    state, cached = (len(doc), len(doc.user_data)), vars(doc.spans).get(_CACHE)
    if cached is None or cached[0] != state or cached[1].doc is not doc:
        cached = vars(doc.spans)[_CACHE] = state, Results(doc)
    return cached[1]


def forget(doc: Doc) -> None:
    """Drop a Doc's kept results. Whatever writes records calls this."""
    vars(doc.spans).pop(_CACHE, None)


def _doc_frames(doc: Doc) -> tuple[Frame, ...]:
    return results_of(doc).frames_in(0, len(doc))


def _span_frames(span: Span) -> tuple[Frame, ...]:
    return results_of(span.doc).frames_in(span.start, span.end)


def _doc_entities(doc: Doc) -> Entities:
    entities = results_of(doc).entities
    if not entities.analysed:
        warnings.warn(NOT_ANALYSED, stacklevel=3)
    return entities


def _span_entity(span: Span) -> Entity | None:
    return results_of(span.doc).entity_at(span)


def _get_records(doc: Doc) -> dict[str, list[list[Any]]]:
    return {name: [list(located) for located in records.read(doc, name)] for name in records.NAMES}


def _set_records(doc: Doc, stored: Mapping[str, Iterable[Sequence[Any]]]) -> None:
    kinds = {require(name, records.NAMES, "kind of record"): rows for name, rows in stored.items()}
    records.clear(doc, *records.NAMES)
    for name, rows in kinds.items():
        for start, end, record in rows:
            records.write(doc, name, start, end, record)
    forget(doc)


Doc.set_extension("power_frames", getter=_doc_frames, force=True)
Doc.set_extension("entity_power", getter=_doc_entities, force=True)
Doc.set_extension("power_records", getter=_get_records, setter=_set_records, force=True)
Span.set_extension("power_frames", getter=_span_frames, force=True)
Span.set_extension("entity_power", getter=_span_entity, force=True)
for _name in records.NAMES:
    Span.set_extension(_name, default=None, force=True)
