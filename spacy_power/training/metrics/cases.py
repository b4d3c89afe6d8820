"""Run small texts with known answers (model-labelled) through a pipeline.

A case has `kind`, `text`, `dimension`, `events` and, optionally, `not_entities`. Each key of `events` is a piece of
the text. The entity with a mention on the last word of its first occurrence must have exactly the listed scored
events, each written "role:predicate:score". Different keys are different entities.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc


def cases_held(nlp: Language, path: Path) -> float:
    """Return the percentage of a JSON Lines file's cases that hold."""
    cases = list(srsly.read_jsonl(path))
    return 100 * sum(not list(differences(nlp(case["text"]), case)) for case in cases) / len(cases)


def differences(doc: Doc, case: dict[str, Any]) -> Iterator[str]:
    """Yield each way in which an analysed text departs from its case."""
    names = {piece: entity_name_at(doc, piece) for piece in case["events"]}
    for piece, name in names.items():
        events = doc._.entity_power[name].events if name else ()
        scored = ((event, getattr(event, case["dimension"])) for event in events)
        got = sorted(f"{e.role}:{e.frame.predicate}:{round(score):+d}" for e, score in scored if score is not None)
        if name is None:
            yield f"{piece}: no entity"
        elif list(names.values()).count(name) > 1:
            yield f"{piece}: merged with another as {name}"
        elif got != sorted(case["events"][piece]):
            yield f"{piece}: got {got}, expected {case['events'][piece]}"
    for piece in case.get("not_entities", ()):
        if entity_name_at(doc, piece):
            yield f"{piece}: should be no entity"


def entity_name_at(doc: Doc, piece: str) -> str | None:
    """Name the entity whose shortest mention covers the last character of `piece`."""
    found = re.search(rf"\b{re.escape(piece)}\b", doc.text)
    if found is None:
        raise ValueError(f"{piece!r} is not in {doc.text!r}")
    covering = [
        (len(mention), name)
        for name, entity in doc._.entity_power.items()
        for mention in entity.mentions
        if mention.start_char < found.end() <= mention.end_char
    ]
    return min(covering)[1] if covering else None
