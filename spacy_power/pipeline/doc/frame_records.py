"""A clause as the fields of its stored record, and back."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

from spacy.tokens import Doc

from spacy_power.frames.clauses import Clause
from spacy_power.frames.phrases import extent
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.pipeline.doc import records

_COPIED = ("predicate", "trigger", "passive", "negated", "reflexive", "modality")


def clause_fields(clause: Clause) -> dict[str, Any]:
    """Return a clause as plain data. An argument is the offsets of its start, its end and its head."""
    origin = clause.verb.start

    def place(head: Word) -> tuple[int, int, int]:
        first, last = extent(head)
        return first.start - origin, last.end - origin, head.start - origin

    return {
        **{name: getattr(clause, name) for name in _COPIED},
        "agent": [*map(place, clause.agents)],
        "theme": [*map(place, clause.themes)],
        "target": [*map(place, clause.targets)],
        "owner": [*map(place, clause.owners)],
        "in_quote": clause.verb.quote >= 0 or clause.verb.tale >= 0,
    }


def read_verb_clauses(doc: Doc, tree: Tree) -> list[Clause]:
    """Return the clauses of the verbs whose frames are stored on a Doc."""
    starts = [word.start for word in tree.words]

    def word_at(offset: int) -> Word:
        return tree.words[max(bisect_right(starts, offset) - 1, 0)]

    def heads(origin: int, places: list[list[int]]) -> list[Word]:
        offsets = (origin + head for _, _, head in places)
        return list(dict.fromkeys(word_at(offset) for offset in offsets if 0 <= offset < len(tree.text)))

    return [
        Clause(
            verb=word_at(start),
            agents=heads(start, record["agent"]),
            themes=heads(start, record["theme"]),
            targets=heads(start, record["target"]),
            owners=heads(start, record["owner"]),
            **{name: record[name] for name in _COPIED},
        )
        for start, _, record in records.read(doc, records.FRAME)
        if record["trigger"] == "verb"
    ]
