"""Turn a converted Doc into examples: its dialogues as the linker meets them, with the right candidates marked."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from spacy_power.entities.dialogue.candidates import N_STRANGERS, NOBODY
from spacy_power.entities.dialogue.features import Dialogue
from spacy_power.entities.dialogue.model import Inputs, stack_features
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.linking.linker import link, prepare
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.resolver import Resolver
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.training.speakers.convert import HEARERS, PEOPLE, SPEAKERS


class Example(NamedTuple):
    """A dialogue's features, and which candidates are right. A turn without a label has none."""

    turn_features: list[str]
    candidate_features: list[str]
    inputs: Inputs
    speakers: NDArray[np.bool_]
    hearers: NDArray[np.bool_]


def make_examples(doc: Doc, resolver: Resolver) -> list[Example]:
    """Link a Doc, and keep what the model would be asked."""
    tree = read_tree(doc)
    document, tags = prepare(tree, find_clauses(tree), people=resolver.people)
    gold = _Gold(doc, document)
    examples = []

    def record(dialogue: Dialogue) -> tuple[NDArray, NDArray]:
        speakers, hearers = gold.mark(dialogue)
        # The corpora give a tale to its teller, with all that is quoted in it.
        if dialogue.turns[0].tales or tree.words[dialogue.turns[0].first].tale < 0:
            names = list(dialogue.of_turns), list(dialogue.of_candidates)
            examples.append(Example(*names, stack_features(dialogue, *names), speakers, hearers))
        return speakers.astype(float), hearers.astype(float)

    link(document, tags, resolver.predict(document, tags), record)
    return examples


class _Gold:
    """A Doc's labels, by the words of its parse."""

    def __init__(self, doc: Doc, document: ParsedDocument) -> None:
        self._words = document.tree.words
        at_offset = {word.start: mention for word, mention in document.at.items()}
        longest_first = sorted(doc.spans[PEOPLE], key=len, reverse=True)
        self._person = {at_offset.get(span.root.idx): span.label_ for span in longest_first}
        self._quotes = {
            group: sorted((span.start_char, span.label_) for span in doc.spans[group]) for group in (SPEAKERS, HEARERS)
        }

    def mark(self, dialogue: Dialogue) -> tuple[NDArray, NDArray]:
        """Return which candidates speak each turn, and which hear it."""
        speakers = [self._labels(SPEAKERS, turn)[:1] for turn in dialogue.turns]
        hearers = [self._labels(HEARERS, turn) for turn in dialogue.turns]
        tagged = defaultdict(list)
        for turn, speaker in zip(dialogue.turns, speakers, strict=True):
            tagged[turn.tag.speaker] = speaker
        people = [self._identify(cluster, tagged) for cluster in dialogue.clusters]
        placed = [bool(c.aliases) or any(m.family == "I" for m in c.mentions) for c in dialogue.clusters]
        return _right(dialogue, people, placed, speakers), _right(dialogue, people, placed, hearers)

    def _labels(self, group: str, turn: Turn) -> list[str]:
        quotes = self._quotes[group]
        low = bisect_left(quotes, self._words[turn.first].start, key=lambda quote: quote[0])
        high = bisect_right(quotes, self._words[turn.last].start, key=lambda quote: quote[0])
        return [label for label, _ in Counter(label for _, label in quotes[low:high]).most_common()]

    def _identify(self, cluster: Cluster, tagged: dict) -> str | None:
        """A cluster is whoever most of its names are, or else most of its other mentions and its tags."""
        known = [mention for mention in cluster.mentions if mention in self._person]
        named = [self._person[mention] for mention in known if mention.name]
        speaking = [person for mention in cluster.mentions for person in tagged.get(mention, ())]
        votes = named or [*speaking, *(self._person[mention] for mention in known)]
        return Counter(votes).most_common(1)[0][0] if votes else None


def _right(dialogue: Dialogue, people: list[str | None], placed: list[bool], wanted: list[list[str]]) -> NDArray:
    """Of a person's clusters the named ones are right. If there is none at all, a stranger is."""
    right = np.zeros(dialogue.candidates.shape, bool)
    for row, candidates, labels in zip(right, dialogue.candidates.tolist(), wanted, strict=True):
        fitting = [i for i, person in enumerate(candidates) if person > NOBODY and people[person] in labels]
        row[[i for i in fitting if placed[candidates[i]]] or fitting] = True
        row[:N_STRANGERS] = bool(labels) and not fitting
    return right
