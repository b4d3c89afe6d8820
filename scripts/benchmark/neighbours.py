"""How often a short text comes out otherwise in a batch than alone, since its sums may round otherwise."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

_TEXTS = 5_000
_PARSE: list[int | str] = ["TAG", "LEMMA", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE"]


def report(corpus: Path) -> tuple[str, str]:
    """Analyse the first texts of a corpus both ways, and return a row of the table of measures."""
    from spacy_power.corpus.document import Document
    from spacy_power.run.annotating import Annotator
    from spacy_power.run.pipeline import build_pipeline

    annotator = Annotator(build_pipeline(None))
    documents = [Document("", json.loads(line)["text"], {}) for line in corpus.read_bytes().splitlines()[:_TEXTS]]
    changed = sum(
        _outcome(batched.doc) != _outcome(annotator(document).doc)
        for run in annotator.runs(documents)
        for document, batched in zip(run, annotator.together(run), strict=True)
    )
    return "Short texts whose parse or results change in a batch", f"{changed:,} of {len(documents):,}"


def _outcome(doc: Doc) -> object:
    return doc.to_array(_PARSE).tolist(), [entity.to_dict() for entity in doc._.entity_power.values()]
