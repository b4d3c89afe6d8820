"""The participants that a noun takes from the verb above it: "she made an arrest", "he was accused of murder"."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from spacy_power.frames.nouns.words import (
    ALLEGING_VERBS,
    CONDEMNING_VERBS,
    CONFRONTING_VERBS,
    INTRANSITIVE,
    LIGHT_VERBS,
    OFFENCES,
    THEME_AFTER,
    UNDERGOING_VERBS,
)
from spacy_power.frames.roles import Roles
from spacy_power.frames.subjects import DEEPEST
from spacy_power.frames.tree import Word

# Nouns without an object of their own that are still done to someone: "received a warning".
_DONE_TO_SOMEONE = frozenset().union(
    THEME_AFTER["against"], ("advice", "aid", "assistance", "blow", "help", "insult", "pressure", "warning")
) - {"action", "battle", "campaign", "fight", "struggle", "victory", "war", "win"}


class Support(NamedTuple):
    """A verb that shares its participants with a noun.

    Attributes:
        light: Whether the verb says no more than that the noun's event happens.
        recipients: The verb's indirect objects: "him" in "gave him a beating".
    """

    verb: Word
    light: bool
    agents: list[Word]
    themes: list[Word]
    recipients: list[Word]


def support_of(noun: Word, verbs: Mapping[Word, Roles]) -> Support | None:
    """Return the verb that gives a noun participants, if there is one."""
    first = first_conjunct(noun)
    if first.dep == "pobj":
        return _accusation(noun, first.head, verbs)
    # The verb may also follow, as in "the decision that she made".
    for verb in (first.head, noun.child("relcl", "acl")):
        if verb and verb in verbs and noun in verbs[verb].themes and (found := _as_object(noun, verb, verbs[verb])):
            return found
    return None


def first_conjunct(word: Word) -> Word:
    """Return the word that bears the dependency of a whole list."""
    for _ in range(DEEPEST):
        if word.dep != "conj":
            break
        word = word.head
    return word


def _as_object(noun: Word, verb: Word, roles: Roles) -> Support | None:
    # A preposition may have joined the predicate, as in "suffer from".
    predicate = roles.predicate.removesuffix(" from")
    if noun.lemma in LIGHT_VERBS.get(predicate, ()):
        recipients = [word for word in roles.targets if word.dep != "pobj" or word.head.lower == "to"]
        return Support(verb, True, roles.agents, [], recipients)
    undergone = noun.lemma not in INTRANSITIVE or noun.lemma in _DONE_TO_SOMEONE
    has_own = noun.has("prep", ("of",)) or noun.child("poss") is not None
    if undergone and not has_own and (predicate in UNDERGOING_VERBS or predicate in CONFRONTING_VERBS):
        return Support(verb, predicate in UNDERGOING_VERBS, [], roles.agents, [])
    return None


def _accusation(noun: Word, preposition: Word, verbs: Mapping[Word, Roles]) -> Support | None:
    verb = preposition.head
    accuses = verb.lemma in ALLEGING_VERBS or verb.lemma in CONDEMNING_VERBS
    if accuses and verb in verbs and noun.lemma in OFFENCES and preposition.lower in ("of", "with", "for"):
        return Support(verb, False, verbs[verb].themes, [], [])
    return None
