"""Whom an anaphor cannot mean, by the grammar of its clause."""

from __future__ import annotations

from spacy_power.entities.linking.syntax import is_predicate
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.words import REFLEXIVES

# How many mentions, counting from a subject pronoun, are searched for those that its clause names.
_AHEAD = 8
_NEXT_CLAUSE = frozenset({"conj", "cc", "ccomp", "advcl", "parataxis", "dep"})
_OBJECT_PREPOSITIONS = frozenset({"to", "for", "at", "of", "on", "by", "against", "from"})
# A narrator is no "she" or "he" within this many mentions of their own "I".
_NARRATOR_REACH = 12


def others_than(document: ParsedDocument, anaphor: Mention) -> list[Mention]:
    """Return mentions of those who are not the anaphor."""
    owner = document.owner_of(anaphor)
    found = [*_co_arguments(document, anaphor), *_named_below(document, anaphor), *_narrator(document, anaphor)]
    return [*found, owner] if owner else found


def _narrator(document: ParsedDocument, anaphor: Mention) -> list[Mention]:
    """Return the "I" that tells the passage in which a third person stands."""
    if anaphor.head.quote >= 0 or anaphor.family not in ("she", "he", ""):
        return []
    near = document.mentions[max(anaphor.i - _NARRATOR_REACH, 0) : anaphor.i + _NARRATOR_REACH]
    return [m for m in near if m.family == "I" and m.head.quote < 0 and m.head.paragraph == anaphor.head.paragraph]


def _co_arguments(document: ParsedDocument, mention: Mention) -> list[Mention]:
    """Return the agents that an object cannot be, since it would then be a reflexive: "she" in "she thanked her"."""
    head = mention.head
    # "She took it with her" and "he looked behind him" show why only some prepositions count.
    governed = head.dep == "pobj" and head.head.lower in _OBJECT_PREPOSITIONS
    # The parse makes "them" the subject of "safer" in "to make them safer".
    raised = head.lower in ("her", "him", "them") and head.dep == "nsubj" and head.head.dep == "ccomp"
    if head.lower in REFLEXIVES or not (governed or raised or head.dep in ("dobj", "dative")):
        return []
    clause = document.clause_of.get(head.head.head if governed or raised else head.head)
    subjects = (clause.themes if clause.passive else clause.agents) if clause else []
    return [document.at[word] for word in subjects if word in document.at and word is not head]


def _named_below(document: ParsedDocument, pronoun: Mention) -> list[Mention]:
    """Return those whom a subject pronoun's own clause goes on to name: "she" is not Helen in "she thanked Helen"."""
    head = pronoun.head
    if pronoun.family not in ("she", "he", "they") or head.dep not in ("nsubj", "nsubjpass"):
        return []
    verb = head.head
    end = min((w.left for w in verb.children if w.i > verb.i and w.dep in _NEXT_CLAUSE), default=verb.right + 1)
    return [
        m
        for m in document.mentions[pronoun.i + 1 : pronoun.i + _AHEAD]
        if m.form in ("NAME", "NOUN") and verb.i < m.head.i < end and m.head.quote == head.quote and not is_predicate(m)
    ]
