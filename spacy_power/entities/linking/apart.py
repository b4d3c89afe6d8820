"""The pairs of mentions that the text shows to be two people, so that no later link can fuse their clusters."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.linking.syntax import is_predicate
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.words import REFLEXIVES, words

# Their object may be their subject: "he became the king".
_EQUATING = words("be become remain make play mean name call prove seem")
_RELATIONS = words("mother father sister brother daughter son wife husband aunt uncle grandmother grandfather")


def pairs_apart(document: ParsedDocument, tags: list[Tag]) -> Iterator[tuple[Mention, Mention]]:
    """Yield an owner and what is theirs, the two sides of an event, the members of a list, a speaker and a hearer."""
    for mention in document.mentions:
        if (owner := document.owner_of(mention)) and not is_predicate(mention) and mention.key != "self":
            yield owner, mention
        yield from combinations(mention.members, 2) if mention.plural and not is_predicate(mention) else ()
    for clause in document.clause_of.values():
        if clause.verb.lemma not in _EQUATING and not clause.reflexive:
            # A role that is inherited from another clause is too often wrong.
            own = {w for w in clause.verb.children if w in document.at and w.lower not in REFLEXIVES}
            sides = ([document.at[w] for w in side if w in own] for side in (clause.agents, clause.themes))
            yield from product(*sides)
    yield from _kin_of_narrator(document)
    for tag in tags:
        if tag.speaker:
            yield from ((tag.speaker, hearer) for hearer in (*tag.vocatives, tag.told) if hearer)


def _kin_of_narrator(document: ParsedDocument) -> Iterator[tuple[Mention, Mention]]:
    """Nobody is both "my mother" and "my sister", though both may be called Helen."""
    latest: dict[str, Mention] = {}
    for mention in document.mentions:
        if mention.key in _RELATIONS and mention.head.quote < 0 and mention.head.has("poss", ("my",)):
            yield from ((mention, other) for key, other in latest.items() if key != mention.key)
            latest[mention.key] = mention
