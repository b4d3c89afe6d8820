"""Run small texts with known answers (model-labelled) through a pipeline.

A case has `kind`, `text` and any of the keys below. A piece of the text stands for the entity with a mention on the
last word of its first occurrence; "She#2" is the second occurrence.

    events        piece -> exactly its events that are scored on `dimension`, each "role:predicate:score"
    entities      lists of pieces: those in one list are one entity, and different lists are different entities
    names         piece -> the name that its entity goes by
    not_entities  pieces that are no entity

Different keys of `events` are different entities.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import srsly
from spacy.language import Language
from spacy.tokens import Doc

# A score this close to zero is neutral.
_NEUTRAL = 0.25


def check_cases(nlp: Language, path: Path) -> dict[str, list[str]]:
    """Return the differences of each case in a JSON Lines file, by its kind and text; none if it holds."""
    cases: list[Any] = list(srsly.read_jsonl(path))
    return {f"{case['kind']}: {case['text']}": list(differences(nlp(case["text"]), case)) for case in cases}


def cases_held(nlp: Language, path: Path) -> float:
    """Return the percentage of a file's cases that hold."""
    found = check_cases(nlp, path)
    return 100 * sum(not each for each in found.values()) / len(found)


def signs_held(nlp: Language, path: Path) -> float:
    """Return the mean accuracy on those whose power is "high", "neutral" and "low". Always one answer scores 33.3.

    Each text has one mention in [brackets]. The answer is the sign of that entity's strongest `power_in_context`.
    """
    cases = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE)
    answers = []
    for marked in cases["text"]:
        doc = nlp(marked.replace("[", "").replace("]", ""))
        name = _entity_name(doc, marked.index("]") - 1)
        events = doc._.entity_power[name].events if name else ()
        score = max((event.power_in_context or 0.0 for event in events), key=abs, default=0.0)
        answers.append("neutral" if abs(score) < _NEUTRAL else "high" if score > 0 else "low")
    return 100 * cases["power"].eq(answers).groupby(cases["power"]).mean().mean()


def differences(doc: Doc, case: dict[str, Any]) -> Iterator[str]:
    """Yield each way in which an analysed text departs from its case."""
    names = {piece: entity_name_at(doc, piece) for piece in case.get("events", ())}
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
    listed = case.get("entities", ())
    groups = [{entity_name_at(doc, piece) for piece in pieces} for pieces in listed]
    for pieces, found in zip(listed, groups, strict=True):
        if len(found) > 1 or None in found or any(found & other for other in groups if other is not found):
            yield f"{pieces}: should be one entity of its own, got {sorted(map(str, found))}"
    for piece, expected in case.get("names", {}).items():
        if (name := entity_name_at(doc, piece)) != expected:
            yield f"{piece}: called {name!r}, expected {expected!r}"
    for piece in case.get("not_entities", ()):
        if entity_name_at(doc, piece):
            yield f"{piece}: should be no entity"


def entity_name_at(doc: Doc, piece: str) -> str | None:
    """Name the entity whose shortest mention covers the last character of `piece`."""
    words, _, nth = piece.partition("#")
    found = next(islice(re.finditer(rf"\b{re.escape(words)}\b", doc.text), int(nth or 1) - 1, None), None)
    if found is None:
        raise ValueError(f"{piece!r} is not in {doc.text!r}")
    return _entity_name(doc, found.end())


def _entity_name(doc: Doc, end: int) -> str | None:
    covering = [
        (len(mention), name)
        for name, entity in doc._.entity_power.items()
        for mention in entity.mentions
        if mention.start_char < end <= mention.end_char
    ]
    return min(covering)[1] if covering else None
