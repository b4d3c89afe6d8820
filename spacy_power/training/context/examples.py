"""Turn parsed text into examples, by the same steps that the models take at run time."""

from collections.abc import Callable, Iterator, Mapping

from spacy.language import Language
from spacy.tokens import Doc

from spacy_power.connotation.in_context.cues import EventCues
from spacy_power.connotation.in_context.participants import Participant, participants
from spacy_power.connotation.in_context.wording import passages
from spacy_power.corpus.cleaning import clean
from spacy_power.entities.mentions.people import hidden_words
from spacy_power.frames.clauses import Clause, find_clauses
from spacy_power.frames.tree import Tree, read_tree
from spacy_power.layout.cleaned import Cleaned
from spacy_power.run.pieces import pieces
from spacy_power.training.context.records import Example, Item

# Gives a participant's targets, or None to leave it out.
Labeller = Callable[[Clause, Participant], Mapping[str, float] | None]

_PIECES_AT_ONCE = 4


def parse(nlp: Language, text: str) -> tuple[Tree, Cleaned]:
    """Return a text's parse, and the map from its characters to the text's own."""
    cleaned = clean(text)
    docs = list(nlp.pipe(pieces(cleaned.text), batch_size=_PIECES_AT_ONCE))
    whole = Doc.from_docs(docs, ensure_whitespace=False, exclude=["tensor"])  # type: ignore[call-arg]
    return read_tree(whole), cleaned


def all_clauses(tree: Tree) -> list[Clause]:
    """Return the clauses of either setting of `triggers`: "made an arrest" has one for each."""
    with_nouns = {clause.verb: clause for clause in find_clauses(tree, triggers="all")}
    return list((with_nouns | {clause.verb: clause for clause in find_clauses(tree)}).values())


def examples_of(tree: Tree, labeller: Labeller, weight: float = 1.0) -> Iterator[Example]:
    """Yield the passages in which `labeller` keeps a participant."""
    clauses, hidden = all_clauses(tree), hidden_words(tree)
    for passage in passages(tree, clauses, hidden):
        items = [
            Item(
                cues=EventCues(clause, hidden).of(participant),
                trigger=passage.places[clause.verb],
                place=passage.place_of(participant.head, clause.verb),
                targets=dict(targets),
                weight=weight,
            )
            for clause in (clauses[number] for number in passage.clauses)
            for participant in participants(clause)
            if (targets := labeller(clause, participant)) is not None
        ]
        if items:
            yield Example(passage.words, items)
