"""Short made-up sentences that carry the labels of single words and phrases."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lemminflect import getInflection
from spacy.language import Language

from spacy_power.connotation.in_context.participants import Participant
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import read_tree
from spacy_power.training.context.examples import examples_of
from spacy_power.training.context.labels import LABEL_SCALE
from spacy_power.training.context.records import Example

Scores = Mapping[str, float]

_SECTION = re.compile(r"^\[([a-z ]+) ([-\d. ]+)\]\n([^\[]+)", re.MULTILINE)
_NOT_TO_NEGATE = re.compile(r"\b(?:no|nothing|nowhere|must|to)\b")
_SUBJECTS, _OBJECT = ("They", "Their"), "Maria"


class Sentence(NamedTuple):
    """A sentence about "They" and perhaps "Maria", with the targets of each. None leaves a participant out."""

    text: str
    they: Scores | None
    maria: Scores | None = None
    weight: float = 1.0

    def label(self, clause: Clause, participant: Participant) -> Scores | None:
        """Return a participant's targets."""
        text = participant.head.text
        return self.they if text in _SUBJECTS else self.maria if text == _OBJECT else None


def inflect(phrase: str, tag: str) -> str:
    """Put a phrase's first word into the form of a Penn tag."""
    verb, space, rest = phrase.partition(" ")
    forms = getInflection(verb, tag) if verb != "must" else ()
    return (forms[0] if forms else verb) + space + rest


def read_phrases(path: Path) -> Iterator[Sentence]:
    """Yield a few sentences for each phrase of a file such as assets/in_context/phrases.txt."""
    for kind, labels, listed in _SECTION.findall(path.read_text(encoding="utf-8")):
        scores = [float(label) / LABEL_SCALE for label in labels.split()]
        own = {"power": scores[0], "agency": scores[1]}
        other = {"power": scores[2], "agency": scores[3]} if scores[2:] else None
        for phrase in re.split(r",\s+", listed.strip()):
            yield from _sentences(kind, phrase, own, other)


def _sentences(kind: str, phrase: str, own: Scores, other: Scores | None) -> Iterator[Sentence]:
    if kind == "on people":
        yield Sentence(f"They {inflect(phrase, 'VBD')} Maria.", own, other)
        yield Sentence(f"They will {phrase} Maria.", own, other, 0.5)
        yield Sentence(f"They were {inflect(phrase, 'VBN')}.", other, weight=0.5)
    elif kind == "act":
        yield Sentence(f"They {inflect(phrase, 'VBD')}.", own)
        yield Sentence(f"They often {phrase}.", own, weight=0.5)
        if not _NOT_TO_NEGATE.search(phrase):
            yield Sentence(f"They do not {phrase}.", _negated(own), weight=0.3)
    elif kind == "state":
        yield Sentence(f"They were {phrase}.", own)
        yield Sentence(f"They feel {phrase}.", own, weight=0.5)
        yield Sentence(f"They are not {phrase}.", _negated(own), weight=0.5)
    elif other:
        yield Sentence(f"Their {phrase} of Maria was in the news.", own, other)
    else:
        yield Sentence(f"Their {phrase} was in the news.", own)


def _negated(scores: Scores) -> Scores:
    """Not to act is passive and not to fail is steady, but neither is as marked as its opposite."""
    power, agency = scores["power"], scores["agency"]
    return {"power": min(-power / 3, 0), "agency": -0.4 - agency / 4 if agency > 0 else -agency / 2}


def sentence_examples(nlp: Language, sentences: Iterable[Sentence]) -> Iterator[Example]:
    """Parse made-up sentences, and yield the examples in them."""
    for doc, sentence in nlp.pipe(((sentence.text, sentence) for sentence in sentences), as_tuples=True):
        yield from examples_of(read_tree(doc), sentence.label, sentence.weight)
