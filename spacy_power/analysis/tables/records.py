"""The documents, mentions and events as users see them, a part at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import YIELDING
from spacy_power.analysis.filtered import SEPARATOR, FilteredStudy

_WORDS = ["sentence", "mention", "verb", "trigger", "counterparts", "counterpart_kind", "speaker", "kind", "form"]
_FLAGS = ["modality", "negated", "in_quote", "passive", "reflexive", "has_theme"]
_PLACE = ["section", "section_title", "position", "event_id", "entity_id", "frame_id", "sentence_id"]
_OFFSETS = ["start_char", "end_char", "verb_start", "verb_end", "sentence_start", "sentence_end"]


def event_parts(filtered: FilteredStudy, events: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield events with their names, sentences and their documents' metadata."""
    linked = filtered.linked
    confidences = [f"confidence_{name}" for name in filtered.dimensions if name not in filtered.graded]
    order = ["doc_id", "entity", *["group"] * bool(filtered.settings.groups), "role", "predicate", *filtered.dimensions]
    details = [*_WORDS, *_FLAGS, "source", *_PLACE, *_OFFSETS]
    on_disk = [name for name in details if name not in (*events, "kind")]
    for part in filtered.detailed(events, [*on_disk, *confidences]):
        documents = linked.documents.take(part["doc"].to_numpy()).set_axis(part.index)
        table = part.join(linked.entities, on="entity_id")
        table = table.assign(doc_id=documents["doc_id"], entity_id=table["public_id"])
        if filtered.settings.groups:
            table["group"] = _joined(filtered.in_groups(part))
        table = table[[*order, *details, *confidences]]
        table = table.rename(columns={name: filtered.own_name(name) for name in YIELDING.values()})
        yield table.join(documents[list(linked.stored.metadata)].rename(columns={name: f"{name}_" for name in table}))


def mention_parts(filtered: FilteredStudy) -> Iterator[pd.DataFrame]:
    """Yield the mentions of the documents that pass the filters, with their entities."""
    linked = filtered.linked
    for part in linked.stored.parts("mentions"):
        known = linked.mentions.iloc[part.index.start : part.index.stop]
        local_entities = known["local_entity"].to_numpy()
        entity_ids = linked.local_entities["entity_id"].to_numpy()[local_entities]
        part.insert(1, "entity_id", linked.entities["public_id"].to_numpy()[entity_ids])
        part.insert(2, "entity", linked.name_of(local_entities))
        yield part[filtered.kept[known["doc"]]]


def _joined(flags: pd.DataFrame) -> pd.Series:
    kinds, kind_of = np.unique(flags.to_numpy(bool), axis=0, return_inverse=True)
    names = np.array([SEPARATOR.join(flags.columns[kind]) or None for kind in kinds], dtype=object)
    return pd.Series(names[kind_of.ravel()], index=flags.index, dtype="string")
