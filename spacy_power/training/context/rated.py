"""Turn texts with ratings into samples, by the same steps that the model takes at run time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from spacy_power.connotation.in_context.heads import SCORES
from spacy_power.connotation.in_context.wording import hidden_words, passages
from spacy_power.frames.clauses import add_nouns_and_states, find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.training.network.samples import Sample

# The guide's labels run from -2 to 2, and scores from -1 to 1.
LABEL_SCALE = 2


class Rating(NamedTuple):
    """The scores of whoever is named between `start` and `end`, in the event at the offset `trigger`, or in any."""

    trigger: int | None
    start: int
    end: int
    power: float | None
    agency: float | None


Rated = tuple[str, list[Rating]]


def samples_of(nlp: Language, source: str, texts: Iterable[Rated]) -> Iterator[Sample]:
    """Yield the passages in which the reader finds a rated participant."""
    for doc, ratings in nlp.pipe(texts, as_tuples=True):
        tree = read_tree(doc)
        clauses = {clause.verb: clause for clause in add_nouns_and_states(tree, find_clauses(tree))}
        for words, flags, places in passages(tree, list(clauses.values()), hidden_words(tree)):
            links = defaultdict(list)
            for trigger in filter(clauses.__contains__, places):
                own = [rating for rating in ratings if rating.trigger in (None, trigger.start)]
                for role, head in clauses[trigger].participants:
                    last = head.phrase.last if head.phrase else head
                    found = [each for each in own if each.start < last.end and head.start < each.end]
                    for name in SCORES:
                        if scores := [score for each in found if (score := getattr(each, name)) is not None]:
                            pair = places[trigger], places.get(head, places[trigger])
                            links[f"{name} {role}"].append((*pair, np.mean(scores)))
            if links:
                yield Sample(
                    source, words, flags, links={name: np.array(rows, np.float32) for name, rows in links.items()}
                )
