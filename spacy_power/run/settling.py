"""Decide what takes all of a study's documents, once and for good, when the last of them is done."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
from spacy.language import Language

from spacy_power.store.across.copies import find_originals
from spacy_power.store.parts import Tables
from spacy_power.store.schema import ACROSS
from spacy_power.store.stored import StoredStudy


def settle(stored: StoredStudy, nlp: Language) -> Tables:
    """Return the tables `ACROSS` for a study that a pipeline has made."""
    return {"entities": stored.across("entities"), "copies": _copies(stored), "labels": _labels(stored, nlp)}


def _copies(stored: StoredStudy) -> pa.Table:
    doc_ids = stored.table("documents", ["doc_id"])["doc_id"].to_numpy(object)
    originals = find_originals(text for part in stored.parts("documents", ["text"]) for text in part["text"])
    is_copy = originals != np.arange(len(originals))
    return pa.table({"doc_id": doc_ids[is_copy], "copy_of": doc_ids[originals[is_copy]]}, ACROSS["copies"])


def _labels(stored: StoredStudy, nlp: Language) -> pa.Table:
    connotation: Any = next(p for name, p in nlp.pipeline if nlp.get_pipe_meta(name).factory == "power_connotation")
    parts = stored.parts("events", ["predicate", "role", "trigger"])
    verbs = {verb for part in parts for verb in part.query("role == 'target' and trigger == 'verb'")["predicate"]}
    rows = [
        {**vars(label), **pair._asdict(), "dimension": name, "confidence": label.confidence.get(name)}
        for label in connotation.score_predicates(sorted(verbs))
        for name, pair in label.scores.items()
    ]
    return pa.Table.from_pylist(rows, ACROSS["labels"])
