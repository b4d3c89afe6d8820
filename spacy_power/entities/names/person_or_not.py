"""Tell the names of people from those of places, firms and storms."""

from __future__ import annotations

from collections import Counter

from spacy_power.entities.mentions.finding import Mention
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.tables import UNKNOWN_NOUN, given_names, nouns

Wordings = dict[Name, list[Mention]]

_LOCATIVES = frozenset({"in", "at", "near", "into", "across", "outside", "throughout"})
_PLACE_LABELS = ("GPE", "LOC", "FAC", "NORP")


def personal_wordings(wordings: Wordings) -> Wordings:
    """Pick the names of people. Entity labels are often wrong, so one sure use speaks for the others."""
    # After "Hurricane Dorian" or "Ford Motor Company", the short name is theirs unless a person has it too.
    taken = {name.words[-1] for name in wordings if name.known_as == "thing"}
    taken |= {name.words[0] for name in wordings if name.known_as == "organization" and len(name.words) > 1}
    sure = {
        name
        for name, mentions in wordings.items()
        if _looks_personal(name, mentions) and (name.titles or len(name.words) > 1 or name.words[0] not in taken)
    }
    known = {name.core for name in sure} | {(word,) for name in sure for word in (name.core[0], name.core[-1])}
    return {
        name: mentions
        for name, mentions in wordings.items()
        if name in sure or (name.core in known and not _is_place(name, mentions) and not _has_article(mentions))
    }


def _looks_personal(name: Name, mentions: list[Mention]) -> bool:
    labels = Counter(mention.head.ent for mention in mentions)
    known, given = name.known_as, name.core[0] in given_names()
    if known in ("thing", "organization") or "and" in name.words or _is_place(name, mentions):
        return False
    if name.titles and (len(name.core) == 1 or labels["ORG"] < len(mentions)):
        return not known
    # "Jane" is a given name first and a place second, but "Hong Kong" and "Easter" are nobody.
    if _has_article(mentions) or (known and (len(name.core) > 1 or not given)):
        return False
    nouns_in_it = [nouns().get(word, UNKNOWN_NOUN) for word in name.core[1:]]
    if ("of" in name.core[:3] and not given) or any(noun.group >= 4 for noun in nouns_in_it):
        return False
    if 3 * labels["PERSON"] >= len(mentions):
        return True
    # The parser labels many a given name as a place, so the label needs the word lists or a preposition beside it.
    placed = sum(m.head.ent in _PLACE_LABELS and (bool(known) or m.head.dep == "pobj" or m.plural) for m in mentions)
    return given and len(name.core) <= 3 and 2 * placed <= len(mentions)


def _is_place(name: Name, mentions: list[Mention]) -> bool:
    heads = [mention.head for mention in mentions]
    located = sum(head.dep == "pobj" and head.head.lower in _LOCATIVES and head.ent != "PERSON" for head in heads)
    return located * (4 if name.known_as else 2) > len(mentions) and not name.titles


def _has_article(mentions: list[Mention]) -> bool:
    """Whether it mostly follows "the" or "a", with no description between as in "the singer Madonna"."""
    bare = (m for m in mentions if m.first.lower == "the" or m.head.has("det", ("the", "a", "an")))
    return 2 * sum(m.first.i - m.head.left <= 1 for m in bare) > len(mentions)
